import { useState } from 'react';
import type { Paging } from '../api/queries';
import { t } from '../i18n';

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
