import { QueryClient, useQuery, type QueryKey } from '@tanstack/react-query';
import { createContext, useContext, useState } from 'react';
import type { Caller } from '../generated/api';
import { allPages, answer, api, ApiError, type Page, type PageCall } from './client';

export const queryClient = new QueryClient({
  defaultOptions: {
    // A school's server may be in reach while the browser thinks itself offline.
    queries: { networkMode: 'always', retry: (failures, error) => failures < 2 && error instanceof ApiError && error.transient },
    mutations: { networkMode: 'always' },
  },
});

/** Fetches anew every query whose key begins with one of the names. */
export async function refetch(...names: string[]) {
  await Promise.all(names.map((name) => queryClient.invalidateQueries({ queryKey: [name] })));
}

export const CallerContext = createContext<Caller | null>(null);

export function useCaller() {
  const caller = useContext(CallerContext);
  if (!caller) throw new Error('useCaller needs a signed-in session');
  return caller;
}

const rarelyChanges = 30_000;

export const useCampaigns = () =>
  useQuery({
    queryKey: ['campaigns'],
    queryFn: () =>
      allPages(
        (query) => api.GET('/v1/campaigns', { params: { query } }),
        (page) => page.campaigns,
      ),
    staleTime: rarelyChanges,
  });

export const useSchools = () =>
  useQuery({
    queryKey: ['schools'],
    queryFn: () =>
      allPages(
        (query) => api.GET('/v1/schools', { params: { query } }),
        (page) => page.schools,
      ),
    staleTime: rarelyChanges,
  });

export const useStandards = () =>
  useQuery({
    queryKey: ['standards'],
    queryFn: () =>
      allPages(
        (query) => api.GET('/v1/standards', { params: { query } }),
        (page) => page.standards,
      ),
    staleTime: rarelyChanges,
  });

export const useStandard = (standard: string) =>
  useQuery({
    queryKey: ['standard', standard],
    queryFn: () => answer(api.GET('/v1/standards/{standard}', { params: { path: { standard } } })),
    staleTime: Infinity,
  });

export const useClasses = (campaign_id: number, school_id: number) =>
  useQuery({
    queryKey: ['classes', campaign_id, school_id],
    queryFn: () =>
      allPages(
        (page) =>
          api.GET('/v1/campaigns/{campaign_id}/classes', { params: { path: { campaign_id }, query: { ...page, school_id } } }),
        (page) => page.classes,
      ),
    enabled: campaign_id > 0 && school_id > 0,
  });

export interface Paging {
  number: number;
  previous?: () => void;
  next?: () => void;
}

/** Follows a list one page at a time. A new key goes back to the first page. */
export function usePages<P extends Page, Row>(
  key: QueryKey,
  page_size: number,
  call: PageCall<P>,
  rowsOf: (page: P) => Row[],
  refetchInterval?: number,
) {
  const list = JSON.stringify(key);
  const [trail, setTrail] = useState({ list, tokens: [] as string[] });
  if (trail.list !== list) setTrail({ list, tokens: [] });
  const tokens = trail.list === list ? trail.tokens : [];
  const query = useQuery({
    queryKey: [...key, tokens.at(-1)],
    queryFn: async () => {
      // The API may answer a filter with short pages, or even empty ones.
      const rows: Row[] = [];
      let page_token = tokens.at(-1) ?? '';
      do {
        const page = await answer(call({ page_size: page_size - rows.length, page_token }));
        rows.push(...rowsOf(page));
        page_token = page.next_page_token;
      } while (page_token && rows.length < page_size);
      return { rows, next: page_token };
    },
    refetchInterval,
  });
  const next = query.data?.next;
  const paging: Paging = {
    number: tokens.length + 1,
    previous: tokens.length > 0 ? () => setTrail({ list, tokens: tokens.slice(0, -1) }) : undefined,
    next: next ? () => setTrail({ list, tokens: [...tokens, next] }) : undefined,
  };
  return { query, paging };
}
