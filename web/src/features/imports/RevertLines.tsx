import { Link } from 'wouter';
import { api } from '../../api/client';
import { usePagedQuery, useSchools } from '../../api/queries';
import { findSchoolLabel } from '../../domain/schools';
import type { Item, Job, RevertLine, RevertValue, School } from '../../generated/api';
import { findMessage, t } from '../../i18n';
import { formatMeasurement, gradeLabel, itemLabelByCode } from '../../i18n/format';
import { Pager } from '../../ui/paging';
import { WithQuery } from '../../ui/states';
import { Table } from '../../ui/Table';
import { jobUrl } from './jobUrl';
import { linesPerPage, StudentName, ValueChange } from './lines';

function formatLineValue(line: RevertLine, value: RevertValue | undefined, items: Item[], schools: School[]) {
  const item = items.find(({ code }) => code === line.item);
  if (item) return formatMeasurement(item, value) + (value?.retake_count ? ` · ${t('reason.retake')}` : '');
  if (!value?.text) return t('notGiven');
  switch (line.subject) {
    case 'REVERT_SUBJECT_GRADE':
      return gradeLabel(Number(value.text));
    case 'REVERT_SUBJECT_SEX':
      return t(value.text === 'male' ? 'sex.SEX_MALE' : 'sex.SEX_FEMALE');
    case 'REVERT_SUBJECT_TRANSFER':
      return findSchoolLabel(schools, value.text) ?? t('revert.schoolWithCode', { code: value.text });
    default:
      return value.text;
  }
}

/** Lists what a revert restores, or with `kept`, what it leaves as it is and why. */
export function RevertLines({ job, kept, count, items }: { job: Job; kept: boolean; count: number; items: Item[] }) {
  const schools = useSchools().data ?? [];
  const { query, paging } = usePagedQuery(
    ['revertLines', job.id, kept],
    linesPerPage,
    (page) => api.GET('/v1/reverts/{job_id}/lines', { params: { path: { job_id: job.id }, query: { ...page, kept } } }),
    (page) => page.lines,
  );
  const maxLines = kept ? 100_000 : 10_000; // what the server keeps
  const format = (line: RevertLine, value: RevertValue | undefined) => formatLineValue(line, value, items, schools);
  return (
    <>
      <WithQuery query={query}>
        {({ rows }) => (
          <Table
            stackOnPhone
            rows={rows}
            columns={[
              {
                title: t('student'),
                cell: (line) => line.student_id > 0 && <StudentName name={line.student_name} number={line.student_no} />,
              },
              {
                title: t('revert.subject'),
                cell: (line) => (line.item ? itemLabelByCode(items, line.item) : t(`revertSubject.${line.subject}`)),
              },
              !kept && {
                title: t('import.change'),
                kind: 'wide',
                cell: (line) =>
                  findMessage('revertWhole', line.subject) ?? (
                    <ValueChange from={format(line, line.imported)} to={format(line, line.before)} />
                  ),
              },
              kept && { title: t('revert.imported'), cell: (line) => line.imported && format(line, line.imported) },
              kept && { title: t('revert.stays'), cell: (line) => line.current && <strong>{format(line, line.current)}</strong> },
              kept && {
                title: t('reason'),
                kind: 'wide',
                cell: (line) =>
                  Number(line.later_job_id) > 0 ? (
                    <Link href={jobUrl(job, line.later_job_id)}>{t(`revertKept.${line.kept_reason}`)}</Link>
                  ) : (
                    t(`revertKept.${line.kept_reason}`)
                  ),
              },
            ]}
          />
        )}
      </WithQuery>
      {count > maxLines && <p className="muted">{t('import.linesTruncated', { shown: maxLines })}</p>}
      <Pager paging={paging} />
    </>
  );
}
