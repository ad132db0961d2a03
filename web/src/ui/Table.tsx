import type { ReactNode } from 'react';

export interface Column<Row> {
  title: string;
  cell: (row: Row) => ReactNode;
  /** `number` aligns right. `actions` holds buttons, and hides its title. `wide` takes the spare width. */
  kind?: 'number' | 'actions' | 'wide';
}

interface Props<Row> {
  rows: Row[];
  columns: (Column<Row> | false)[];
  /** On a phone, each row becomes a block of labelled lines instead of scrolling sideways. */
  stacks?: boolean;
  rowKey?: (row: Row) => string | number;
}

export function Table<Row>({ rows, columns, stacks, rowKey }: Props<Row>) {
  const shown = columns.filter((column) => column !== false);
  return (
    <div className="scrolls">
      <table className={stacks ? 'stacks' : undefined}>
        <thead>
          <tr>
            {shown.map(({ title, kind }, i) => (
              <th key={i} scope="col" className={kind && `is-${kind}`}>
                {kind === 'actions' ? <span className="unseen">{title}</span> : title}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row, place) => (
            <tr key={rowKey?.(row) ?? place}>
              {shown.map(({ title, cell, kind }, i) => (
                <td key={i} className={kind && `is-${kind}`} data-title={title}>
                  {cell(row)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
