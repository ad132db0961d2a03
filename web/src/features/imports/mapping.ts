import type { ImportColumn, ImportTable } from '../../generated/api';

// An entry of a mapping is TABLE:COLUMN=MEANING[:FORM], where TABLE is a table's header key.

export interface ColumnChoice {
  meaning: string;
  /** The unit, or the way that times or grades are written. If it is empty, the header and the values decide. */
  form: string;
}

const prefixOf = (table: ImportTable, column: ImportColumn) => `${table.header_key}:${column.name}=`;

export const headerKeyOf = (entry: string) => entry.slice(0, entry.indexOf(':'));

/** Rows without a header all have the same key, so a choice for them says nothing about another file. */
export const appliesToOtherFiles = (entry: string) => headerKeyOf(entry) !== 'none';

export function findChoice(mapping: string[], table: ImportTable, column: ImportColumn): ColumnChoice | undefined {
  const prefix = prefixOf(table, column);
  const entry = mapping.find((candidate) => candidate.startsWith(prefix));
  if (!entry) return undefined;
  const [meaning = '', form = ''] = entry.slice(prefix.length).split(':');
  return { meaning, form };
}

/** Returns the mapping with this choice for a column, or without any. */
export function withChoice(mapping: string[], table: ImportTable, column: ImportColumn, choice: ColumnChoice | undefined) {
  const prefix = prefixOf(table, column);
  const others = mapping.filter((entry) => !entry.startsWith(prefix));
  return choice ? [...others, prefix + [choice.meaning, choice.form].filter(Boolean).join(':')] : others;
}
