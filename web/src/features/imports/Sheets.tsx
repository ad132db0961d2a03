import type { ImportColumn, ImportSheet, Item } from '../../generated/api';
import { lookUp, t, word } from '../../i18n';
import { itemNameOf, list } from '../../i18n/format';
import { Badge, Card } from '../../ui/layout';
import { Pager, usePagesOf } from '../../ui/paging';

/** Shows how each sheet and each of its columns was read. */
export function Sheets({ sheets, items }: { sheets: ImportSheet[]; items: Item[] }) {
  const { rows, paging } = usePagesOf(sheets, 5);
  if (!sheets.some(({ tables }) => tables.length > 0)) return null;
  return (
    <Card title={t('import.howRead')}>
      {rows.map((sheet) => (
        <div key={sheet.name} className="stack tight">
          <p className="actions">
            {sheet.name && <strong>{sheet.name}</strong>}
            <Badge tone={sheet.state === 'rejected' ? 'danger' : sheet.row_count > 0 ? 'success' : undefined}>
              {word('sheet', sheet.state)}
            </Badge>
            {sheet.row_count > 0 && <span className="muted">{t('import.rows', { count: sheet.row_count })}</span>}
            {sheet.row_count > 0 && sheet.skipped_row_count > 0 && (
              <span className="muted">
                {t('import.skipped', {
                  rows: list(sheet.skipped_rows.map(String)) + (sheet.skipped_row_count > sheet.skipped_rows.length ? '…' : ''),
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
                    {meaningOf(column, items)}{' '}
                    {column.form && <span className="muted">{lookUp('form', column.form) ?? word('unit', column.form)}</span>}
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

function meaningOf(column: ImportColumn, items: Item[]) {
  if (column.ignored) return word('ignored', column.ignored);
  return column.field ? word('field', column.field) : column.items.map((code) => itemNameOf(items, code)).join(' / ');
}
