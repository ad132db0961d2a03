import { Link } from 'wouter';
import { useAbilities } from '../../api/abilities';
import { api } from '../../api/client';
import { usePagedQuery } from '../../api/queries';
import { maxTransfers, usePendingTransfers } from '../../api/students';
import { useRecordSchools } from '../../domain/SchoolFilter';
import { pageUrl, useUrlParams } from '../../domain/urlParams';
import type { Transfer, TransferState } from '../../generated/api';
import { t } from '../../i18n';
import { formatActor, formatTime } from '../../i18n/format';
import { Badge, Card } from '../../ui/layout';
import { Pager } from '../../ui/paging';
import { EmptyState, Notice, WithQuery, type Tone } from '../../ui/states';
import { Table } from '../../ui/Table';
import { PendingTransfers, TransferRoute } from './PendingTransfers';

/** Returns a function that reports whether the caller has the school that a student would leave. */
function useCanAnswer() {
  const { isAdmin, hasWholeSchool } = useAbilities();
  const schools = useRecordSchools();
  return ({ from_school }: Transfer) => isAdmin || schools.some(({ id }) => id === from_school?.id && hasWholeSchool(id));
}

/** Shows the transfers to and from a school, or those of every school if `school` is 0. */
export function Transfers({ school }: { school: number }) {
  const canAnswer = useCanAnswer();
  return (
    <>
      <WithQuery query={usePendingTransfers(school)}>
        {({ transfers, next_page_token }) => (
          <div key={school} className="stack">
            {next_page_token && <Notice>{t('transfers.truncated', { count: maxTransfers })}</Notice>}
            <PendingTransfers
              title={t('transfers.toAnswer')}
              transfers={transfers.filter(canAnswer)}
              decisions={['decline', 'confirm']}
            />
            <PendingTransfers
              title={t('transfers.awaited')}
              transfers={transfers.filter((transfer) => !canAnswer(transfer))}
              decisions={['cancel']}
            />
          </div>
        )}
      </WithQuery>
      <AllTransfers school={school} />
    </>
  );
}

const tones: Partial<Record<TransferState, Tone>> = {
  TRANSFER_STATE_PENDING: 'warning',
  TRANSFER_STATE_CONFIRMED: 'info',
  TRANSFER_STATE_COMPLETED: 'success',
};

function AllTransfers({ school }: { school: number }) {
  const { query, paging } = usePagedQuery(
    ['transfers', 'all', school],
    10,
    (page) => api.GET('/v1/transfers', { params: { query: { ...page, school_id: school } } }),
    (page) => page.transfers,
  );
  return (
    <Card title={t('transfers.all')} note={t('transfers.undoNote')}>
      <WithQuery query={query}>
        {({ rows }) =>
          rows.length === 0 ? (
            <EmptyState title={t('transfers.none')} />
          ) : (
            <Table
              stackOnPhone
              rows={rows}
              rowKey={({ id }) => id}
              columns={[
                {
                  title: t('student'),
                  cell: ({ state, student_id, student_name, national_no }) => (
                    <span className="two-lines">
                      {state === 'TRANSFER_STATE_COMPLETED' ? (
                        <Link href={`/students/${student_id}`}>{student_name}</Link>
                      ) : (
                        student_name
                      )}
                      <small className="muted">{national_no}</small>
                    </span>
                  ),
                },
                { title: t('school'), kind: 'wide', cell: (transfer) => <TransferRoute transfer={transfer} /> },
                { title: t('state'), cell: ({ state }) => <Badge tone={tones[state]}>{t(`transfers.${state}`)}</Badge> },
                {
                  title: t('by'),
                  cell: (transfer) => (
                    <span className="two-lines wrap">
                      {formatActor(transfer.decider || transfer.requester)}
                      <small className="muted">{transfer.decider ? transfer.decide_reason : transfer.request_reason}</small>
                    </span>
                  ),
                },
                { title: t('time'), cell: (transfer) => formatTime(transfer.decide_time ?? transfer.request_time) },
              ]}
            />
          )
        }
      </WithQuery>
      <Pager paging={paging} />
    </Card>
  );
}

/** Tells a teacher, on every other page, that another school is waiting for their answer. */
export function WaitingTransfersNotice() {
  const [{ tab }] = useUrlParams();
  const canAnswer = useCanAnswer();
  const count = usePendingTransfers(useAbilities().onlySchoolId).data?.transfers.filter(canAnswer).length;
  if (!count || tab === 'transfers') return null;
  return (
    <div className="no-print">
      <Notice>
        {t('transfers.waiting', { count })}{' '}
        <Link className="no-wrap" href={pageUrl('/students', { tab: 'transfers' })}>
          {t('transfers.answer')}
        </Link>
      </Notice>
    </div>
  );
}
