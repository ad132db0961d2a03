import type { ImportColumn, ImportSheet, Item } from '../../generated/api';
import { findMessage, t, translateName } from '../../i18n';
import { formatList, itemLabelByCode } from '../../i18n/format';
import { Badge, Card } from '../../ui/layout';
import { Pager, usePagedRows } from '../../ui/paging';

/** Shows how each sheet and each of its columns was read. */
export function Sheets({ sheets, items }: { sheets: ImportSheet[]; items: Item[] }) {
  const { rows, paging } = usePagedRows(sheets, 5);
  if (!sheets.some(({ tables }) => tables.length > 0)) return null;
  return (
    <Card title={t('import.columnMapping')}>
      {rows.map((sheet) => (
        <div key={sheet.name} className="stack tight">
          <p className="actions">
            {sheet.name && <strong>{sheet.name}</strong>}
            <Badge tone={sheet.state === 'rejected' ? 'danger' : sheet.row_count > 0 ? 'success' : undefined}>
              {translateName('sheet', sheet.state)}
            </Badge>
            {sheet.row_count > 0 && <span className="muted">{t('import.rows', { count: sheet.row_count })}</span>}
            {sheet.row_count > 0 && sheet.skipped_row_count > 0 && (
              <span className="muted">
                {t('import.skipped', {
                  rows:
                    formatList(sheet.skipped_rows.map(String)) + (sheet.skipped_row_count > sheet.skipped_rows.length ? '…' : ''),
                })}
              </span>
            )}
          </p>
          {sheet.tables.map((table) => (
            <dl key={table.header_row} className="column-map">
              {table.columns.map((column) => (
                <div key={column.name} className={column.ignored ? 'ignored' : undefined}>
                  <dt>
                    <b>{column.name}</b> {column.header}
                  </dt>
                  <dd>
                    {describeColumn(column, items)}{' '}
                    {column.form && (
                      <span className="muted">
                        {findMessage('valueFormat', column.form) ?? translateName('unit', column.form)}
                      </span>
                    )}
                  </dd>
                </div>
              ))}
            </dl>
          ))}
        </div>
      ))}
      <Pager paging={paging} />
    </Card>
  );
}

function describeColumn(column: ImportColumn, items: Item[]) {
  if (column.ignored) return translateName('ignored', column.ignored);
  return column.field
    ? translateName('field', column.field)
    : column.items.map((code) => itemLabelByCode(items, code)).join(' / ');
}
