import { useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import { api, unwrap } from '../../api/client';
import type { ChangeCause, Item, Result, ResultVersion } from '../../generated/api';
import { t } from '../../i18n';
import { formatActor, formatMeasurement, formatReason, formatTime, type Measurement } from '../../i18n/format';
import { FormDialog, type FieldReader } from '../../ui/dialogs';
import { Input, Radio } from '../../ui/fields';
import { Icon } from '../../ui/Icon';
import { Notice } from '../../ui/states';
import type { ResultChange } from './scorecards';

const commonReasons = ['entry_error', 'retake'] as const;

/** Only a test that was measured or missed can be retaken. */
const canBeRetaken = (result?: Result) =>
  result?.status === 'RESULT_STATUS_MEASURED' || result?.status === 'RESULT_STATUS_ABSENT';

interface ReasonProps {
  /** The result that is replaced. */
  stored?: Result;
  measurement: Measurement;
  initialReason?: string;
}

function ReasonField({ stored, measurement, initialReason = '' }: ReasonProps) {
  const reasons = commonReasons.filter(
    (reason) => reason !== 'retake' || (canBeRetaken(stored) && measurement.value !== undefined),
  );
  const commonReason = reasons.find((reason) => reason === (initialReason || 'entry_error'));
  const [chosen, setChosen] = useState<string>(commonReason ?? '');
  return (
    <>
      <fieldset>
        <legend>{t('reason')}</legend>
        {reasons.map((reason) => (
          <Radio
            key={reason}
            name="reason"
            value={reason}
            label={t(`reason.${reason}`)}
            defaultChecked={reason === commonReason}
            onChange={() => setChosen(reason)}
          />
        ))}
        <Radio
          name="reason"
          value=""
          label={t('correction.other')}
          defaultChecked={!commonReason}
          onChange={() => setChosen('')}
        />
      </fieldset>
      {chosen === 'retake' && (
        <Notice tone={stored?.retake ? 'warning' : 'info'}>{t(stored?.retake ? 'retake.secondWarning' : 'retake.note')}</Notice>
      )}
      {chosen !== 'retake' && stored?.retake && measurement.value !== undefined && (
        <p className="muted">{t('retake.staysRetake')}</p>
      )}
      {!chosen && (
        <Input
          label={t('correction.describe')}
          name="other"
          defaultValue={commonReason ? '' : initialReason}
          maxLength={500}
          required
        />
      )}
    </>
  );
}

const reasonOf = (field: FieldReader) => field('reason') || field('other');

interface Props {
  label: string;
  change: ResultChange;
  /** Saves the change. The caller then closes this dialog, or replaces it with a conflict dialog. */
  onSave: (reason: string) => Promise<void>;
  onClose: () => void;
}

export function ValueComparison({ item, before, after }: { item: Item; before?: Measurement; after: Measurement }) {
  return (
    <div className="value-comparison">
      <p>
        <small>{t('correction.before')}</small>
        <strong>{formatMeasurement(item, before)}</strong>
      </p>
      <Icon name="next" />
      <p>
        <small>{t('correction.after')}</small>
        <strong>{formatMeasurement(item, after)}</strong>
      </p>
    </div>
  );
}

export function CorrectionDialog({ label, change: { item, original, measurement }, onSave, onClose }: Props) {
  const deleting = measurement.status === 'RESULT_STATUS_DELETED';
  return (
    <FormDialog
      title={t(deleting ? 'correction.deleteTitle' : 'correction.title')}
      subtitle={label}
      submitLabel={t(deleting ? 'correction.delete' : 'save')}
      danger={deleting}
      onSubmit={(field) => onSave(reasonOf(field))}
      keepOpen
      onClose={onClose}
    >
      <ValueComparison item={item} before={original} after={measurement} />
      <ReasonField stored={original} measurement={measurement} />
    </FormDialog>
  );
}

export const listVersions = (data_id: string, query: { page_size: number; page_token?: string }) =>
  api.GET('/v1/results/{data_id}/versions', { params: { path: { data_id }, query } });

const causesWithUserReason: ChangeCause[] = ['CHANGE_CAUSE_HAND', 'CHANGE_CAUSE_IDENTITY', 'CHANGE_CAUSE_TRANSFER'];

/** Says why a version was made. A job's reason only repeats its cause, so it is left out. */
export const describeCause = ({ cause, reason }: ResultVersion) =>
  [t(`cause.${cause}`), causesWithUserReason.includes(cause) && formatReason(reason)].filter(Boolean).join(' · ');

export function ConflictDialog({ label, change, theirs, reason, onSave, onClose }: Props & { theirs?: Result; reason: string }) {
  const id = theirs?.data_id ?? change.original?.data_id ?? '';
  const latest = useQuery({
    queryKey: ['versions', id, theirs?.version, 'latest'],
    queryFn: () => unwrap(listVersions(id, { page_size: 1 })),
  }).data?.versions[0];
  return (
    <FormDialog
      title={t('conflict.title')}
      subtitle={label}
      submitLabel={t('conflict.useMine')}
      cancelLabel={t('conflict.keepTheirs')}
      onSubmit={(field) => onSave(reasonOf(field))}
      keepOpen
      onClose={onClose}
    >
      {/* This gets the focus first, so that an Enter meant for the grid cannot submit the form and overwrite their value. */}
      <div className="value-comparison" tabIndex={-1}>
        <p>
          <small>{t('conflict.theirs')}</small>
          <strong>{formatMeasurement(change.item, theirs ?? { status: 'RESULT_STATUS_DELETED' })}</strong>
          {latest && <small>{`${formatActor(latest.actor)} · ${formatTime(latest.change_time)}`}</small>}
          {latest && <small>{describeCause(latest)}</small>}
        </p>
        <p>
          <small>{t('conflict.mine')}</small>
          <strong>{formatMeasurement(change.item, change.measurement)}</strong>
          <small>{t('cell.notSaved')}</small>
        </p>
      </div>
      <ReasonField stored={theirs} measurement={change.measurement} initialReason={reason} />
    </FormDialog>
  );
}
