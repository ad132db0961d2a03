import { useState, type ReactNode } from 'react';
import { t } from '../../i18n';
import { formatNumber } from '../../i18n/format';
import { Icon } from '../../ui/Icon';
import { Badge } from '../../ui/layout';
import type { Tone } from '../../ui/states';

export const linesPerPage = 10;

interface CountProps {
  label: string;
  count: number;
  tone?: Tone;
  startsOpen?: boolean;
  children: ReactNode;
}

/** A count that opens to show the lines behind it. The lines are mounted, and so fetched, only while it is open. */
export function CountWithLines({ label, count, tone, startsOpen = false, children }: CountProps) {
  const [open, setOpen] = useState(startsOpen);
  return (
    <details className="count-with-lines" aria-label={label} open={open} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>
        {label} <Badge tone={tone}>{formatNumber(count)}</Badge>
      </summary>
      {open && <div className="stack tight">{children}</div>}
    </details>
  );
}

export function ValueChange({ from, to }: { from: string; to: string }) {
  return (
    <span className="value-change">
      <span className="muted">{from}</span>
      <Icon name="next" />
      <span className="visually-hidden">{t('import.becomes')}</span>
      <strong>{to}</strong>
    </span>
  );
}

export function StudentName({ name, number }: { name: string; number: string }) {
  return (
    <span>
      {name} <small className="muted">{number}</small>
    </span>
  );
}
