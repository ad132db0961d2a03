import type { ReactNode } from 'react';
import { Icon } from './Icon';

/** Lists a few labelled values. `false` leaves a row out, so that callers can write `condition && row`. */
export function Facts({ rows }: { rows: (readonly [label: string, value: ReactNode] | false)[] }) {
  return (
    <dl className="facts">
      {rows
        .filter((row) => row !== false)
        .map(([label, value]) => (
          <div key={label}>
            <dt>{label}</dt>
            <dd>{value}</dd>
          </div>
        ))}
    </dl>
  );
}

/** Shows a value, an arrow, and the value that replaces it. */
export function FromTo({ from, to }: { from: string; to: string }) {
  return (
    <span className="from-to">
      <span className="muted">{from}</span> <Icon name="next" />
      <span className="visually-hidden">→</span> <strong>{to}</strong>
    </span>
  );
}
