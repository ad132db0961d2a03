import { Link } from 'wouter';
import { addressOf, useAddress, type Address } from '../../domain/urlParams';
import type { ReportDimension, ReportGroup, ReportRow } from '../../generated/api';
import { t } from '../../i18n';
import { className, fixed, gradeName, number, percent } from '../../i18n/format';
import { Tabs } from '../../ui/fields';
import { Card } from '../../ui/layout';
import { Pager, usePagesOf } from '../../ui/paging';
import { Empty, Failure, Loaded } from '../../ui/states';
import { Table } from '../../ui/Table';
import { LevelBar } from './Distribution';
import { groupKey, useCompletion, useFigures, type Scope } from './queries';

interface Grouping {
  dimension: ReportDimension;
  name: (group: ReportGroup) => string;
  /** The filter that opens a group. */
  drill: (group: ReportGroup) => Partial<Address>;
  /** Groups with no order of their own are listed best first. */
  ranked?: boolean;
}

const groupings = {
  region: { dimension: 'REPORT_DIMENSION_REGION', name: (g) => g.region, drill: (g) => ({ region: g.region }), ranked: true },
  school: {
    dimension: 'REPORT_DIMENSION_SCHOOL',
    name: (g) => g.school_name,
    drill: (g) => ({ school: g.school_id }),
    ranked: true,
  },
  grade: { dimension: 'REPORT_DIMENSION_GRADE', name: (g) => gradeName(g.grade), drill: (g) => ({ grade: g.grade }) },
  class: { dimension: 'REPORT_DIMENSION_CLASS', name: className, drill: (g) => ({ grade: g.grade, class: g.class_name }) },
  sex: { dimension: 'REPORT_DIMENSION_SEX', name: (g) => t(`sex.${g.sex}`), drill: (g) => ({ sex: g.sex }) },
} satisfies Record<string, Grouping>;

type By = keyof typeof groupings;

export function Comparison({ scope, minGroupSize }: { scope: Scope; minGroupSize: number }) {
  const [address, change] = useAddress();
  const inSchool = !!scope.filter.school_id;
  const offered: By[] = inSchool ? ['grade', 'class', 'sex'] : ['region', 'school', 'grade', 'sex'];
  const by = offered.find((name) => name === address.by) ?? (inSchool ? 'class' : 'school');
  return (
    <Card
      title={t(`compare.${by}`)}
      note={t('compare.note')}
      actions={
        <Tabs
          label={t('compare.by')}
          value={by}
          options={offered.map((name) => [name, t(name)])}
          onChange={(name) => change({ by: name })}
        />
      }
    >
      <Groups key={by + JSON.stringify(scope.filter)} scope={scope} by={by} minGroupSize={minGroupSize} />
    </Card>
  );
}

const meanOf = (row: ReportRow) => row.figures?.mean_score ?? -1;

function Groups({ scope, by, minGroupSize }: { scope: Scope; by: By; minGroupSize: number }) {
  const [address] = useAddress();
  const grouping: Grouping = groupings[by];
  const figures = useFigures(scope, [grouping.dimension]);
  const completion = useCompletion(scope, [grouping.dimension]);
  const completionOf = new Map(completion.data?.map((row) => [groupKey(row.group), row.completion_rate]));
  // A group in which nobody has a score yet is the one that most needs to be seen.
  const listed = new Set(figures.data?.map((row) => groupKey(row.group)));
  const unscored = (completion.data ?? []).filter((row) => !listed.has(groupKey(row.group)));
  const all: ReportRow[] = [
    ...(figures.data ?? []),
    ...unscored.map(({ group, withheld }) => ({ group, withheld, item: scope.item })),
  ];
  const { rows, paging } = usePagesOf(grouping.ranked ? all.toSorted((a, b) => meanOf(b) - meanOf(a)) : all, 20);
  return (
    <Loaded query={figures}>
      {() =>
        rows.length === 0 ? (
          <Empty title={t('reports.noMatch')} />
        ) : (
          <>
            <Failure error={completion.error} retry={completion.refetch} />
            <Table
              rows={rows}
              columns={[
                {
                  title: t(by),
                  cell: ({ group }) =>
                    group && grouping.name(group) ? (
                      <Link href={addressOf('/reports', { ...address, ...grouping.drill(group), by: '' })}>
                        {grouping.name(group)}
                      </Link>
                    ) : (
                      t('unnamed')
                    ),
                },
                { title: t('meanScore'), kind: 'number', cell: (row) => <strong>{fixed(row.figures?.mean_score)}</strong> },
                { title: t('passRate'), kind: 'number', cell: (row) => percent(row.figures?.pass_rate) },
                { title: t('goodRate'), kind: 'number', cell: (row) => percent(row.figures?.good_rate) },
                {
                  title: t('reports.bands'),
                  kind: 'wide',
                  cell: (row) =>
                    row.withheld ? (
                      <span className="muted">{t('withheld')}</span>
                    ) : (
                      row.figures && <LevelBar figures={row.figures} />
                    ),
                },
                { title: t('students'), kind: 'number', cell: (row) => number(row.figures?.scored_count) },
                { title: t('completion'), kind: 'number', cell: (row) => percent(completionOf.get(groupKey(row.group))) },
              ]}
            />
            {rows.some((row) => row.withheld) && <p className="muted">{t('withheld.why', { size: minGroupSize })}</p>}
            <Pager paging={paging} />
          </>
        )
      }
    </Loaded>
  );
}
