import type { ColumnMeaning, ImportColumn, ImportTable, Item } from '../../generated/api';
import { t, translateName } from '../../i18n';
import { itemLabelByCode } from '../../i18n/format';
import { Select, type Option } from '../../ui/fields';
import { describeForm } from './describeProblem';
import { findChoice, withChoice, type ColumnChoice } from './mapping';

/** What is needed to change the meanings of columns. */
export interface MappingEditor {
  meanings: ColumnMeaning[];
  /** The mapping that the file was checked with. */
  checked: string[];
  /** The mapping with the user's changes since that check. */
  draft: string[];
  /** False in an import for all schools, which saves no mapping. */
  isRemembered: boolean;
  onChange: (draft: string[]) => void;
}

interface Props {
  table: ImportTable;
  items: Item[];
  editor?: MappingEditor;
}

const describeMeaning = ({ field, items: codes }: Pick<ColumnMeaning, 'field' | 'items'>, items: Item[]) =>
  field ? translateName('field', field) : codes.map((code) => itemLabelByCode(items, code)).join(' / ');

const describeReading = (column: ImportColumn, items: Item[]) =>
  column.ignored ? translateName('ignored', column.mapped_by ? 'chosen' : column.ignored) : describeMeaning(column, items);

/** Shows each column of a table: its header, how it was read, and its first cells. */
export function Columns({ table, items, editor }: Props) {
  return (
    <ul className="column-map">
      {table.columns.map((column, i) => {
        // Without a header row, the headers are the names from the options, which the file does not have.
        const header = table.header_row > 0 ? column.header : '';
        const label = `${column.name} ${header}`.trim();
        const pending = editor && pendingChoice(editor, table, column);
        const ignored = pending ? pending.meaning === 'ignore' : !!column.ignored;
        const unread = !pending && (column.ignored === 'unknown' || column.ignored === 'untitled');
        return (
          <li
            key={column.name}
            aria-label={label}
            className={pending ? 'changed' : unread ? 'unread' : ignored ? 'ignored' : undefined}
          >
            <p className="column-header">
              <b>{column.name}</b> {header}
            </p>
            <div className="column-reading">
              {editor ? (
                <MeaningFields {...{ table, column, label, items, editor }} />
              ) : (
                <p>
                  {describeReading(column, items)} {column.form && <span className="muted">{describeForm(column.form)}</span>}
                </p>
              )}
              {!pending && column.mapped_by && <small className="info-text">{translateName('mappedBy', column.mapped_by)}</small>}
            </div>
            <ul className="column-cells">
              {column.ignored === 'not_needed' && table.first_rows.length > 0 ? (
                <li className="muted">{t('columns.notShown')}</li>
              ) : (
                table.first_rows.map(({ row, cells }) => (
                  <li key={row} title={cells[i]}>
                    {cells[i]}
                  </li>
                ))
              )}
            </ul>
          </li>
        );
      })}
    </ul>
  );
}

/** Returns the user's choice for a column, if they have made it since the last check. */
function pendingChoice({ checked, draft }: MappingEditor, table: ImportTable, column: ImportColumn) {
  const before = findChoice(checked, table, column);
  const choice = findChoice(draft, table, column);
  return choice?.meaning === before?.meaning && choice?.form === before?.form ? undefined : choice;
}

function MeaningFields({ table, column, label, items, editor }: Required<Props> & { column: ImportColumn; label: string }) {
  const { meanings, checked, draft, onChange } = editor;
  const asRead: ColumnChoice = {
    meaning: column.ignored
      ? 'ignore'
      : (meanings.find(
          ({ field, items }) => field === column.field && [...items].sort().join() === [...column.items].sort().join(),
        )?.meaning ?? ''),
    form: column.form,
  };
  const shown = pendingChoice(editor, table, column) ?? asRead;
  // Going back to how the column was read is no change.
  const choose = (choice: ColumnChoice, isAsRead: boolean) =>
    onChange(withChoice(draft, table, column, isAsRead ? findChoice(checked, table, column) : choice));

  const options = meanings
    .filter(({ field, items }) => field || items.length > 0)
    .map((meaning): Option<string> => [meaning.meaning, describeMeaning(meaning, items)]);
  options.unshift(['ignore', column.ignored ? describeReading(column, items) : t('columns.ignore')]);
  if (column.mapped_by) options.unshift(['auto', t('columns.auto')]);
  if (!asRead.meaning) options.unshift(['', describeReading(column, items)]);

  const forms = meanings.find(({ meaning }) => meaning === shown.meaning)?.forms ?? [];
  const formOptions = forms.map((form): Option<string> => [form, describeForm(form)]);
  if (!forms.includes(shown.form))
    formOptions.unshift([shown.form, shown.form ? describeForm(shown.form) : t('columns.autoForm')]);
  return (
    <>
      <Select
        label={t('columns.meaningOf', { column: label })}
        options={options}
        value={shown.meaning}
        onChange={(meaning) => choose({ meaning, form: '' }, meaning === asRead.meaning)}
      />
      {forms.length > 0 && formOptions.length > 1 && (
        <Select
          label={t('columns.formOf', { column: label })}
          options={formOptions}
          value={shown.form}
          onChange={(form) => choose({ ...shown, form }, shown.meaning === asRead.meaning && form === asRead.form)}
        />
      )}
    </>
  );
}
