import type { ReactNode } from 'react';
import type { ImportDetails, ImportProblem, Item } from '../../generated/api';
import { importerWording } from '../../generated/problems';
import { fill, isChinese, lookUp, t, word } from '../../i18n';
import { itemNameOf } from '../../i18n/format';
import { Badge, Card } from '../../ui/layout';
import { Pager, usePagesOf } from '../../ui/paging';
import { Table } from '../../ui/Table';

/** Words a problem. The app has its own wording where the importer's names a command's flag, or has no Chinese. */
function wordingOf({ code, params, message }: ImportProblem, items: Item[]) {
  const values = { ...params };
  if (params.item) values.item = itemNameOf(items, params.item);
  if (params.unit) values.unit = word('unit', params.unit);
  if (params.field) values.field = word('field', params.field);
  if (params.option) values.option = word('field', params.option);
  const wording = importerWording[code]?.[isChinese() ? 'zh' : 'en'];
  const text = lookUp('problem', code, values) ?? (wording ? fill(wording, values) : lookUp('error', code)) ?? message;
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
  const { rows, paging } = usePagesOf([...problems.filter(isError), ...problems.filter((problem) => !isError(problem))], 25);
  if (problems.length === 0) return null;
  const found = details.error_count + details.warning_count + details.kept_count;
  const severalSheets = new Set(problems.map(({ sheet }) => sheet).filter(Boolean)).size > 1;
  const any = (part: 'row' | 'column' | 'value') => problems.some((problem) => problem[part]);
  return (
    <Card title={t('import.problems')} note={details.has_error_workbook && t('import.problemsNote')} actions={action}>
      <Table
        stacks
        rows={rows}
        columns={[
          {
            title: t('state'),
            cell: (problem) => <Badge tone={isError(problem) ? 'danger' : 'warning'}>{t(`severity.${problem.severity}`)}</Badge>,
          },
          severalSheets && { title: t('import.sheet'), cell: ({ sheet }) => sheet },
          any('row') && { title: t('import.row'), kind: 'number', cell: ({ row }) => row || '' },
          any('column') && {
            title: t('import.column'),
            cell: ({ column, header }) => [column, header].filter(Boolean).join(' · '),
          },
          any('value') && { title: t('import.value'), cell: ({ value }) => value && <code>{value}</code> },
          { title: t('import.problem'), kind: 'wide', cell: (problem) => wordingOf(problem, items) },
        ]}
      />
      {found > problems.length && <p className="muted">{t('import.someProblems', { shown: problems.length, found })}</p>}
      <Pager paging={paging} />
    </Card>
  );
}
