import type { ReactNode } from 'react';
import type { ImportDetails, ImportProblem, Item } from '../../generated/api';
import { t } from '../../i18n';
import { Badge, Card } from '../../ui/layout';
import { Pager, usePagedRows } from '../../ui/paging';
import { Table } from '../../ui/Table';
import { describeProblem, isError, isWorthShowing } from './describeProblem';
import { StudentName } from './lines';

interface Props {
  problems: ImportProblem[];
  details: ImportDetails;
  items: Item[];
  action: ReactNode;
}

export function Problems({ problems, details, items, action }: Props) {
  const shown = problems.filter(isWorthShowing);
  const { rows, paging } = usePagedRows([...shown.filter(isError), ...shown.filter((problem) => !isError(problem))], 25);
  if (shown.length === 0) return null;
  const found = details.error_count + details.warning_count + details.kept_count;
  const severalSheets = new Set(problems.map(({ sheet }) => sheet).filter(Boolean)).size > 1;
  const anyProblemHas = (part: keyof ImportProblem) => problems.some((problem) => problem[part]);
  return (
    <Card title={t('import.problems')} note={details.has_error_workbook && t('import.problemsNote')} actions={action}>
      <Table
        stackOnPhone
        rows={rows}
        columns={[
          {
            title: t('state'),
            cell: (problem) => <Badge tone={isError(problem) ? 'danger' : 'warning'}>{t(`severity.${problem.severity}`)}</Badge>,
          },
          severalSheets && { title: t('import.sheet'), cell: ({ sheet }) => sheet },
          anyProblemHas('row') && { title: t('import.row'), kind: 'number', cell: ({ row }) => row || '' },
          (anyProblemHas('student_name') || anyProblemHas('student_number')) && {
            title: t('student'),
            cell: ({ student_name: name, student_number: number }) =>
              (name || number) && <StudentName name={name} number={number} />,
          },
          anyProblemHas('column') && {
            title: t('import.column'),
            cell: ({ column, header }) => [column, header].filter(Boolean).join(' · '),
          },
          anyProblemHas('value') && { title: t('import.value'), cell: ({ value }) => value && <code>{value}</code> },
          { title: t('import.problem'), kind: 'wide', cell: (problem) => describeProblem(problem, items) },
        ]}
      />
      {found > problems.length && <p className="muted">{t('import.problemsTruncated', { shown: problems.length, found })}</p>}
      <Pager paging={paging} />
    </Card>
  );
}
