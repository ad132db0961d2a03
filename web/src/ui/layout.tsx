import { useId, useState, type ReactNode } from 'react';
import type { Paging } from '../api/queries';
import type { Level } from '../generated/api';
import { t, word } from '../i18n';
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

export const levelClass = (level: Level) => level.toLowerCase().replace('_', '-');

export function BandBadge({ band, level }: { band: string; level: Level }) {
  return band && <span className={`badge ${levelClass(level)}`}>{word('band', band)}</span>;
}

export function Pager({ paging }: { paging: Paging }) {
  if (!paging.previous && !paging.next) return null;
  return (
    <nav className="pager" aria-label={t('pages')}>
      <button type="button" disabled={!paging.previous} onClick={paging.previous}>
        {t('previous')}
      </button>
      <span className="muted">{t('page', { number: paging.number })}</span>
      <button type="button" disabled={!paging.next} onClick={paging.next}>
        {t('next')}
      </button>
    </nav>
  );
}

/** Pages through rows that are all at hand. */
export function usePagesOf<Row>(all: Row[], size: number) {
  const [wanted, setPage] = useState(0);
  const last = Math.max(Math.ceil(all.length / size) - 1, 0);
  const page = Math.min(wanted, last);
  const paging: Paging = {
    number: page + 1,
    previous: page > 0 ? () => setPage(page - 1) : undefined,
    next: page < last ? () => setPage(page + 1) : undefined,
  };
  return { rows: all.slice(page * size, (page + 1) * size), paging };
}
