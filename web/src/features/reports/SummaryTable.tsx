import type { ReactNode } from 'react';
import type { ReportGroup, SummaryFigures, SummaryReport, SummaryReportRow } from '../../generated/api';
import { t } from '../../i18n';
import { classLabel, formatFixed, formatNumber, formatPercent, gradeLabel } from '../../i18n/format';
import { Badge } from '../../ui/layout';
import { Table, type Column } from '../../ui/Table';

const counts = ['enrolled', 'tested', 'absent', 'deferred', 'exempt', 'untested'] as const;
const levels = ['excellent', 'good', 'pass', 'fail'] as const;

const figure = (title: string, cell: (figures: SummaryFigures) => ReactNode): Column<SummaryReportRow> => ({
  title,
  kind: 'number',
  cell: ({ figures }) => figures && cell(figures),
});

function nameColumn(report: SummaryReport): [title: string, name: (group: ReportGroup) => string] {
  switch (report.group_by) {
    case 'REPORT_DIMENSION_SCHOOL':
      return [t('school'), (group) => group.school_name];
    case 'REPORT_DIMENSION_GRADE':
      return [t('grade'), (group) => gradeLabel(group.grade)];
    case 'REPORT_DIMENSION_CLASS':
      return [t('class'), classLabel];
    default:
      return [
        t('region'),
        ({ region }) =>
          region && region === report.coverage?.region && report.rows.length > 1
            ? t('compare.directlyIn', { region })
            : region || t('notGiven'),
      ];
  }
}

function Remark({ row }: { row: SummaryReportRow }) {
  if (row.withheld) return <Badge>{t('withheld')}</Badge>;
  if (row.figures?.enrolled_count === 0) return <Badge>{t('summarySheet.noStudents')}</Badge>;
  return row.figures?.low_completion && <Badge tone="warning">{t('lowCompletion')}</Badge>;
}

/** Has every row, so that a printout is whole. The last row is the total. */
export function SummaryTable({ report }: { report: SummaryReport }) {
  const [title, nameOf] = nameColumn(report);
  const hasCodes = report.group_by === 'REPORT_DIMENSION_SCHOOL';
  return (
    <Table
      rows={report.total ? [...report.rows, report.total] : report.rows}
      columns={[
        {
          title,
          cell: (row) => (
            <>
              {row.group ? nameOf(row.group) : t('summarySheet.total')}
              <small className="muted">
                {hasCodes && row.group?.school_code} <Remark row={row} />
              </small>
            </>
          ),
        },
        ...counts.map((name) => figure(t(`summarySheet.${name}`), (figures) => formatNumber(figures[`${name}_count`]))),
        figure(t('completion'), (figures) => formatPercent(figures.completion_rate)),
        ...levels.map((level) =>
          figure(t(`band.${level}`), (figures) => (
            <>
              {formatNumber(figures[`${level}_count`])}
              <small className="muted">{formatPercent(figures[`${level}_share`])}</small>
            </>
          )),
        ),
        figure(t('retaken'), (figures) => formatNumber(figures.retaken_count)),
        figure(t('passRateBeforeRetakes'), (figures) => formatPercent(figures.pass_rate_before_retakes)),
        figure(t('passRate'), (figures) => formatPercent(figures.pass_rate)),
        figure(t('meanScore'), (figures) => formatFixed(figures.mean_score)),
      ]}
    />
  );
}
