import { Link } from 'wouter';
import { pageUrl } from '../../domain/urlParams';
import type { Item, StudentGap, SubmissionCheck } from '../../generated/api';
import { t } from '../../i18n';
import { classLabel, formatList, formatNumber, itemLabelByCode } from '../../i18n/format';
import { Facts } from '../../ui/Facts';
import { Card } from '../../ui/layout';
import { Pager, usePagedRows } from '../../ui/paging';
import { Notice } from '../../ui/states';
import { Table } from '../../ui/Table';
import { Share } from './parts';

export interface SchoolPath {
  campaign_id: number;
  school_id: number;
}

interface Props {
  check: SubmissionCheck;
  items: Item[];
  path: SchoolPath;
}

const warningCounts = [
  'missing_count',
  'deferred_count',
  'undocumented_count',
  'pending_transfer_count',
  'running_import_count',
  'finding_count',
] as const;

/** Shows what a school has recorded, and counts what is still missing. */
export function Warnings({ check }: Pick<Props, 'check'>) {
  const { enrolled_count = 0, finished_count = 0 } = check.progress ?? {};
  const warnings = warningCounts
    .filter((name) => check[name] > 0)
    .map((name) => t(`submissionWarning.${name}`, { count: check[name] }));
  if (enrolled_count === 0) warnings.unshift(t('submissions.noStudents'));
  return (
    <>
      <Facts
        rows={[
          [t('summarySheet.enrolled'), formatNumber(enrolled_count)],
          [t('submissions.finished'), formatNumber(finished_count)],
          [t('submissions.results'), formatNumber(check.result_count)],
        ]}
      />
      {warnings.length === 0 ? (
        <Notice tone="success">{t('submissions.nothingMissing')}</Notice>
      ) : (
        <Notice tone="warning">
          {warnings.map((warning) => (
            <p key={warning}>{warning}</p>
          ))}
        </Notice>
      )}
    </>
  );
}

export function ItemProgress({ check, items, path }: Props) {
  const rows = check.progress?.items ?? [];
  const grid = { campaign: path.campaign_id, school: path.school_id };
  return (
    rows.length > 0 && (
      <Card title={t('submissions.byItem')}>
        <Table
          rows={rows}
          columns={[
            {
              title: t('item'),
              cell: ({ item }) => <Link href={pageUrl('/results', { ...grid, item })}>{itemLabelByCode(items, item)}</Link>,
            },
            {
              title: t('submissions.recorded'),
              cell: (row) => (
                <Share label={itemLabelByCode(items, row.item)} count={row.recorded_count} total={row.expected_count} />
              ),
            },
          ]}
        />
      </Card>
    )
  );
}

/** Lists the students who lack something, each with a link to their class's results. */
export function Gaps({ check: { students, students_truncated }, items, path }: Props) {
  const { rows, paging } = usePagedRows(students, 20);
  if (students.length === 0) return null;
  const describe = (gap: StudentGap) =>
    (['missing_items', 'deferred_items', 'undocumented_items'] as const)
      .filter((kind) => gap[kind].length > 0)
      .map((kind) => (
        <div key={kind}>
          {t(`submissionGap.${kind}`, { items: formatList(gap[kind].map((code) => itemLabelByCode(items, code))) })}
        </div>
      ));
  const classUrl = ({ grade, class_name }: StudentGap) =>
    pageUrl('/results', { campaign: path.campaign_id, school: path.school_id, grade, class: class_name });
  return (
    <Card title={t('submissions.gaps')} note={students_truncated && t('firstListed', { count: students.length })}>
      <Table
        stackOnPhone
        rows={rows}
        rowKey={({ student_id }) => student_id}
        columns={[
          { title: t('student'), cell: ({ student_name, student_no }) => student_name || student_no },
          { title: t('removed.number'), cell: ({ student_no }) => student_no },
          { title: t('class'), cell: (gap) => <Link href={classUrl(gap)}>{classLabel(gap)}</Link> },
          { title: t('submissions.lacks'), kind: 'wide', cell: (gap) => <div>{describe(gap)}</div> },
        ]}
      />
      <Pager paging={paging} />
    </Card>
  );
}
