import type { ImportSheet, Item } from '../../generated/api';
import { t, translateName } from '../../i18n';
import { formatList, joinSentences } from '../../i18n/format';
import { Badge, Card } from '../../ui/layout';
import { Pager, usePagedRows } from '../../ui/paging';
import { Columns, type MappingEditor } from './Columns';

export const columnsElementId = 'import-columns';

/** Shows how each sheet and each of its columns was read. With an editor, the user can change that. */
export function Sheets({ sheets, items, editor }: { sheets: ImportSheet[]; items: Item[]; editor?: MappingEditor }) {
  const { rows, paging } = usePagedRows(sheets, 5);
  if (!sheets.some(({ tables }) => tables.length > 0)) return null;
  const hasHeader = sheets.some(({ tables }) => tables.some(({ header_row }) => header_row > 0));
  return (
    <div id={columnsElementId}>
      <Card
        title={t('import.columnMapping')}
        note={editor && joinSentences([t('columns.note'), editor.isRemembered && hasHeader && t('columns.willRemember')])}
      >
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
                      formatList(sheet.skipped_rows.map(String)) +
                      (sheet.skipped_row_count > sheet.skipped_rows.length ? '…' : ''),
                  })}
                </span>
              )}
            </p>
            {sheet.tables.map((table) => (
              <div key={table.header_row} className="stack tight">
                {sheet.tables.length > 1 && <p className="muted">{t('columns.headerRow', { row: String(table.header_row) })}</p>}
                <Columns table={table} items={items} editor={editor} />
              </div>
            ))}
          </div>
        ))}
        <Pager paging={paging} />
      </Card>
    </div>
  );
}
