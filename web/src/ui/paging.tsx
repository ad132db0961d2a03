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
      <span className="muted">{t('page', { number: paging.pageNumber })}</span>
      <button type="button" disabled={!paging.next} onClick={paging.next}>
        {t('next')}
      </button>
    </nav>
  );
}

/** Splits rows that are already loaded into pages. */
export function usePagedRows<Row>(allRows: Row[], pageSize: number) {
  const [requestedPage, setPage] = useState(0);
  const lastPage = Math.max(Math.ceil(allRows.length / pageSize) - 1, 0);
  const page = Math.min(requestedPage, lastPage);
  const paging: Paging = {
    pageNumber: page + 1,
    previous: page > 0 ? () => setPage(page - 1) : undefined,
    next: page < lastPage ? () => setPage(page + 1) : undefined,
  };
  return { rows: allRows.slice(page * pageSize, (page + 1) * pageSize), paging };
}
