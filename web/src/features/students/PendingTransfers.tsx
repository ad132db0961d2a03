import { useState } from 'react';
import { api, unwrap } from '../../api/client';
import { invalidateAllQueries, useCampaignName, useSchools } from '../../api/queries';
import { schoolLabel } from '../../domain/schools';
import type { Transfer } from '../../generated/api';
import { t } from '../../i18n';
import { formatActor, formatList, formatTime } from '../../i18n/format';
import { FormButton } from '../../ui/buttons';
import type { FieldReader } from '../../ui/dialogs';
import { FromTo } from '../../ui/Facts';
import { Checkbox, Input } from '../../ui/fields';
import { Card } from '../../ui/layout';
import { Pager, usePagedRows } from '../../ui/paging';
import { Table } from '../../ui/Table';
import { Refusals, type Refusal } from './Refusals';

type Decision = 'confirm' | 'decline' | 'cancel';

export function TransferRoute({ transfer }: { transfer: Transfer }) {
  const campaignName = useCampaignName();
  const schools = [...(useSchools().data ?? []), transfer.from_school, transfer.to_school].filter((school) => !!school);
  const to = [schoolLabel(transfer.to_school, schools), transfer.class_name].filter(Boolean).join(' · ');
  return (
    <span className="two-lines">
      <FromTo from={schoolLabel(transfer.from_school, schools)} to={to} />
      <small className="muted">{campaignName(transfer.campaign_id)}</small>
    </span>
  );
}

/** Lists pending transfers, and makes one of `decisions` about a single one or about those that are ticked. */
export function PendingTransfers({
  title,
  transfers,
  decisions,
}: {
  title: string;
  transfers: Transfer[];
  decisions: Decision[];
}) {
  const [tickedIds, setTickedIds] = useState<string[]>([]);
  const [refusals, setRefusals] = useState<Refusal[]>([]);
  const { rows, paging } = usePagedRows(transfers, 20);
  const ticked = transfers.filter(({ id }) => tickedIds.includes(id));
  const hasSeveral = transfers.length > 1;
  if (transfers.length === 0 && refusals.length === 0) return null;
  return (
    <Card title={title}>
      <Refusals refusals={refusals} />
      {hasSeveral && (
        <div className="actions">
          <Checkbox
            label={t('transfers.tickAll', { count: transfers.length })}
            checked={ticked.length === transfers.length}
            onChange={(event) => setTickedIds(event.target.checked ? transfers.map(({ id }) => id) : [])}
          />
          {decisions.map((decision) => (
            <Decide key={decision} decision={decision} transfers={ticked} inBulk onRefusals={setRefusals} />
          ))}
        </div>
      )}
      {transfers.length > 0 && (
        <Table
          stackOnPhone
          rows={rows}
          rowKey={({ id }) => id}
          columns={[
            {
              title: t('student'),
              cell: ({ id, student_name, national_no }) => (
                <span className="two-lines">
                  {hasSeveral ? (
                    <Checkbox
                      label={student_name}
                      checked={tickedIds.includes(id)}
                      onChange={(event) =>
                        setTickedIds(event.target.checked ? [...tickedIds, id] : tickedIds.filter((other) => other !== id))
                      }
                    />
                  ) : (
                    student_name
                  )}
                  <small className="muted">{national_no}</small>
                </span>
              ),
            },
            { title: t('school'), kind: 'wide', cell: (transfer) => <TransferRoute transfer={transfer} /> },
            {
              title: t('transfers.requester'),
              cell: ({ requester, request_time, request_reason }) => (
                <span className="two-lines wrap">
                  {`${formatActor(requester)} · ${formatTime(request_time)}`}
                  <small className="muted">{request_reason}</small>
                </span>
              ),
            },
            {
              title: t('actions'),
              kind: 'actions',
              cell: (transfer) =>
                decisions.map((decision) => (
                  <Decide key={decision} decision={decision} transfers={[transfer]} onRefusals={setRefusals} />
                )),
            },
          ]}
        />
      )}
      <Pager paging={paging} />
    </Card>
  );
}

interface DecideProps {
  decision: Decision;
  transfers: Transfer[];
  inBulk?: boolean;
  onRefusals: (refusals: Refusal[]) => void;
}

function Decide({ decision, transfers, inBulk, onRefusals }: DecideProps) {
  const decide = async (field: FieldReader) => {
    const body = { transfer_ids: transfers.map(({ id }) => id), reason: field('reason') };
    const { outcomes } = await unwrap(api.POST(`/v1/transfers:${decision}`, { body }));
    onRefusals(outcomes.flatMap(({ error }, i) => (error ? [{ student: transfers[i]?.student_name ?? '', error }] : [])));
    await invalidateAllQueries();
  };
  const label = t(`transfers.${decision}`);
  return (
    <FormButton
      label={inBulk ? t('transfers.forTicked', { action: label, count: transfers.length }) : label}
      variant={inBulk ? undefined : 'quiet'}
      disabled={transfers.length === 0}
      title={label}
      subtitle={t(`transfers.${decision}Note`)}
      submitLabel={label}
      cancelLabel={t('back')}
      onSubmit={decide}
    >
      <p>
        <strong>{formatList(transfers.map(({ student_name }) => student_name))}</strong>
      </p>
      <Input label={t('transfers.message')} name="reason" maxLength={500} />
    </FormButton>
  );
}
