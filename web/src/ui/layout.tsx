import { useId, type ReactNode } from 'react';
import type { Tone } from './states';

interface PageProps {
  title: string;
  /** The title for the browser's tab and history, where the heading is a student's name. */
  tabTitle?: string;
  lead?: ReactNode;
  actions?: ReactNode;
  children: ReactNode;
}

export function Page({ title, tabTitle = title, lead, actions, children }: PageProps) {
  return (
    <>
      <title>{`${tabTitle} · Fitledger`}</title>
      <header className="page-head">
        <div>
          <h1>{title}</h1>
          {lead && <div className="muted">{lead}</div>}
        </div>
        {actions && <div className="actions">{actions}</div>}
      </header>
      {children}
    </>
  );
}

export function Card({
  title,
  note,
  actions,
  children,
}: {
  title?: string;
  note?: ReactNode;
  actions?: ReactNode;
  children: ReactNode;
}) {
  const id = useId();
  return (
    <section className="card" aria-labelledby={title && id}>
      {title && (
        <header>
          <div>
            <h2 id={id}>{title}</h2>
            {note && <p className="muted">{note}</p>}
          </div>
          {actions && <div className="actions">{actions}</div>}
        </header>
      )}
      {children}
    </section>
  );
}

/** One figure of a `<dl className="tiles">`. */
export function Tile({ label, value, note, tone }: { label: string; value: string; note?: ReactNode; tone?: Tone }) {
  return (
    <div className={`tile ${tone ?? ''}`} role="group" aria-label={label}>
      <dt>{label}</dt>
      <dd>
        <strong>{value}</strong>
        {note && <small>{note}</small>}
      </dd>
    </div>
  );
}

export function Badge({ tone, children }: { tone?: Tone; children: ReactNode }) {
  return <span className={`badge ${tone ?? ''}`}>{children}</span>;
}

