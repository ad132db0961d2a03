import { api } from '../../api/client';
import { usePagedQuery } from '../../api/queries';
import type { Job, RosterCounts } from '../../generated/api';
import { t } from '../../i18n';
import { formatNumber, gradeLabel } from '../../i18n/format';
import { Facts } from '../../ui/Facts';
import { Pager } from '../../ui/paging';
import { Notice, WithQuery } from '../../ui/states';
import { Table } from '../../ui/Table';

const promotionCounts = ['source_count', 'enrolled_count', 'leaver_count', 'transfer_in_count', 'transfer_out_count'] as const;
const sampleCounts = ['source_count', 'enrolled_count'] as const;
type CountName = (typeof promotionCounts)[number] | 'skipped_count';

const countOf = (counts: RosterCounts | undefined, name: CountName) => Number(counts?.[name] ?? 0);

/** Shows what the dry run of a promotion or a spot check counted: in all, and by school and grade. */
export function RosterPreview({ job }: { job: Job }) {
  const { query, paging } = usePagedQuery(
    ['job', job.id, 'rosterCounts'],
    5,
    (page) => api.GET('/v1/jobs/{job_id}/roster-counts', { params: { path: { job_id: job.id }, query: page } }),
    (page) => page.schools,
  );
  const { promotion, spot_check } = job;
  const total = (promotion ?? spot_check)?.counts;
  const anySkipped = countOf(total, 'skipped_count') > 0;
  const names: CountName[] = [
    ...(promotion ? promotionCounts : sampleCounts),
    ...(anySkipped ? (['skipped_count'] as const) : []),
  ];
  const label = (name: CountName) => t(spot_check && name === 'enrolled_count' ? 'derive.drawn' : `derive.${name}`);
  return (
    <>
      <Facts
        rows={[
          promotion
            ? [t('derive.years'), t('derive.yearCount', { count: promotion.years })]
            : [t('sample.seed'), String(spot_check?.sample?.seed)],
          ...names
            .filter((name) => name !== 'transfer_out_count')
            .map((name): [string, string] => [label(name), formatNumber(countOf(total, name))]),
        ]}
      />
      {promotion && promotion.years !== 1 && (
        <Notice tone="warning">{t(promotion.years === 0 ? 'derive.sameYear' : 'derive.severalYears')}</Notice>
      )}
      {countOf(total, 'enrolled_count') === 0 && <Notice tone="warning">{t('derive.nobody')}</Notice>}
      {anySkipped && <p className="muted">{t('derive.skippedNote')}</p>}
      <WithQuery query={query}>
        {({ rows }) =>
          rows.length > 0 && (
            <Table
              stackOnPhone
              rows={rows.flatMap(({ school_name, grades }) => grades.map((grade) => ({ school_name, ...grade })))}
              columns={[
                { title: t('school'), cell: (row) => row.school_name },
                {
                  title: t('grade'),
                  cell: ({ source_grade, grade }) =>
                    gradeLabel(source_grade) + (grade > source_grade ? ` → ${gradeLabel(grade)}` : ''),
                },
                ...names.map((name) => ({
                  title: label(name),
                  kind: 'number' as const,
                  cell: ({ counts }: { counts?: RosterCounts }) => formatNumber(countOf(counts, name)),
                })),
              ]}
            />
          )
        }
      </WithQuery>
      <Pager paging={paging} />
    </>
  );
}
