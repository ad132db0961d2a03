import type { ReactNode } from 'react';
import type { ImportDetails, ImportProblem, Item } from '../../generated/api';
import { importerMessages } from '../../generated/problems';
import { findCompleteMessage, findMessage, interpolate, isChinese, t, translateName } from '../../i18n';
import { itemLabelByCode } from '../../i18n/format';
import { Badge, Card } from '../../ui/layout';
import { Pager, usePagedRows } from '../../ui/paging';
import { Table } from '../../ui/Table';

/** Returns a problem as a translated sentence. The app's own message is preferred to the importer's, if there is one. */
function describeProblem({ code, params, message }: ImportProblem, items: Item[]) {
  const values = { ...params };
  if (params.item) values.item = itemLabelByCode(items, params.item);
  if (params.unit) values.unit = translateName('unit', params.unit);
  if (params.field) values.field = translateName('field', params.field);
  if (params.option) values.option = translateName('field', params.option);
  const template = importerMessages[code]?.[isChinese() ? 'zh' : 'en'];
  const text =
    findCompleteMessage('problemWithParams', code, values) ??
    findMessage('problem', code, values) ??
    (template ? interpolate(template, values) : findMessage('error', code)) ??
    message;
  return text.charAt(0).toUpperCase() + text.slice(1) + (/[.。）]$/.test(text) ? '' : isChinese() ? '。' : '.');
}

interface Props {
  problems: ImportProblem[];
  details: ImportDetails;
  items: Item[];
  action: ReactNode;
}

const isError = (problem: ImportProblem) => problem.severity === 'PROBLEM_SEVERITY_ERROR';

export function Problems({ problems, details, items, action }: Props) {
  const { rows, paging } = usePagedRows([...problems.filter(isError), ...problems.filter((problem) => !isError(problem))], 25);
  if (problems.length === 0) return null;
  const found = details.error_count + details.warning_count + details.kept_count;
  const severalSheets = new Set(problems.map(({ sheet }) => sheet).filter(Boolean)).size > 1;
  const anyProblemHas = (part: 'row' | 'column' | 'value') => problems.some((problem) => problem[part]);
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
