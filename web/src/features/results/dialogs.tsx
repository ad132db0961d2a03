import { useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import { answer, api } from '../../api/client';
import { usePages } from '../../api/queries';
import type { Item, Result, ResultVersion } from '../../generated/api';
import { t, word } from '../../i18n';
import { moment, number, readingText } from '../../i18n/format';
import { Dialog, FormDialog, type Fields } from '../../ui/dialogs';
import { Check, Input } from '../../ui/fields';
import { Icon } from '../../ui/Icon';
import { Pager } from '../../ui/paging';
import { Loaded } from '../../ui/states';
import { Table } from '../../ui/Table';
import type { Change } from './scorecards';

const usualReasons = ['entry_error', 'retake'] as const;

function ReasonField({ given = '' }: { given?: string }) {
  const usual = usualReasons.find((reason) => reason === (given || 'entry_error'));
  const [other, setOther] = useState(!usual);
  return (
    <>
      <fieldset>
        <legend>{t('reason')}</legend>
        {usualReasons.map((reason) => (
          <Check
            key={reason}
            type="radio"
            name="reason"
            value={reason}
            label={t(`why.${reason}`)}
            defaultChecked={reason === usual}
            onChange={() => setOther(false)}
          />
        ))}
        <Check
          type="radio"
          name="reason"
          value=""
          label={t('correction.other')}
          defaultChecked={!usual}
          onChange={() => setOther(true)}
        />
      </fieldset>
      {other && (
        <Input label={t('correction.describe')} name="other" defaultValue={usual ? '' : given} maxLength={500} required />
      )}
    </>
  );
}

const reasonOf = (field: Fields) => field('reason') || field('other');

interface Props {
  label: string;
  change: Change;
  /** Closes the dialog, or leads to another. */
  onSave: (reason: string) => Promise<void>;
  onClose: () => void;
}

const stayOpen = () => undefined;

export function CorrectionDialog({ label, change: { item, base, reading }, onSave, onClose }: Props) {
  const deleting = reading.status === 'RESULT_STATUS_DELETED';
  return (
    <FormDialog
      title={t(deleting ? 'correction.deleteTitle' : 'correction.title')}
      lead={label}
      submit={t(deleting ? 'correction.delete' : 'save')}
      danger={deleting}
      onSubmit={(field) => onSave(reasonOf(field))}
      onDone={stayOpen}
      onClose={onClose}
    >
      <div className="versus">
        <p>
          <small>{t('correction.before')}</small>
          <strong>{readingText(item, base)}</strong>
        </p>
        <Icon name="next" />
        <p>
          <small>{t('correction.after')}</small>
          <strong>{readingText(item, reading)}</strong>
        </p>
      </div>
      <ReasonField />
    </FormDialog>
  );
}

const versionsCall = (data_id: string, query: { page_size: number; page_token?: string }) =>
  api.GET('/v1/results/{data_id}/versions', { params: { path: { data_id }, query } });

const whyOf = (version: ResultVersion) => [t(`cause.${version.cause}`), word('why', version.reason)].filter(Boolean).join(' · ');

export function ConflictDialog({ label, change, theirs, reason, onSave, onClose }: Props & { theirs?: Result; reason: string }) {
  const id = theirs?.data_id ?? change.base?.data_id ?? '';
  const latest = useQuery({
    queryKey: ['versions', id, theirs?.version, 'latest'],
    queryFn: () => answer(versionsCall(id, { page_size: 1 })),
  }).data?.versions[0];
  return (
    <FormDialog
      title={t('conflict.title')}
      lead={label}
      submit={t('conflict.useMine')}
      cancel={t('conflict.keepTheirs')}
      onSubmit={(field) => onSave(reasonOf(field))}
      onDone={stayOpen}
      onClose={onClose}
    >
      {/* Takes the focus, so that an Enter meant for the grid overwrites nobody's value. */}
      <div className="versus" tabIndex={-1}>
        <p>
          <small>{t('conflict.theirs')}</small>
          <strong>{readingText(change.item, theirs ?? { status: 'RESULT_STATUS_DELETED' })}</strong>
          {latest && <small>{`${latest.actor} · ${moment(latest.change_time)}`}</small>}
          {latest && <small>{whyOf(latest)}</small>}
        </p>
        <p>
          <small>{t('conflict.mine')}</small>
          <strong>{readingText(change.item, change.reading)}</strong>
          <small>{t('entry.notSaved')}</small>
        </p>
      </div>
      <ReasonField given={reason} />
    </FormDialog>
  );
}

export function HistoryDialog({
  label,
  item,
  result,
  onClose,
}: {
  label: string;
  item: Item;
  result: Result;
  onClose: () => void;
}) {
  const { query, paging } = usePages(
    ['versions', result.data_id, result.version],
    10,
    (page) => versionsCall(result.data_id, page),
    (page) => page.versions,
  );
  return (
    <Dialog title={t('history')} lead={label} wide onClose={onClose}>
      <Loaded query={query}>
        {({ rows }) => (
          <Table
            stacks
            rows={rows}
            columns={[
              { title: t('result'), cell: (version) => <strong>{readingText(item, version.result)}</strong> },
              { title: t('score'), cell: (version) => number(version.result?.score) },
              { title: t('time'), cell: (version) => moment(version.change_time) },
              { title: t('by'), cell: (version) => version.actor },
              { title: t('reason'), kind: 'wide', cell: whyOf },
            ]}
          />
        )}
      </Loaded>
      <Pager paging={paging} />
    </Dialog>
  );
}
