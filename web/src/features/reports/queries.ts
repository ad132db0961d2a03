import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { allPages, answer, api } from '../../api/client';
import type { ReportDimension, ReportFilter, ReportGroup } from '../../generated/api';

/** What the reports on the page cover. */
export interface Scope {
  campaign_id: number;
  filter: ReportFilter;
  item: string;
  /** The snapshot that the headline came from. The other reports are fetched again when it changes. */
  snapshot?: string;
}

const filterQuery = (filter: ReportFilter) => ({
  'filter.region': filter.region,
  'filter.school_id': filter.school_id,
  'filter.grade': filter.grade,
  'filter.class_name': filter.class_name,
  'filter.sex': filter.sex,
});

export const useHeadline = ({ campaign_id, filter, item }: Scope) =>
  useQuery({
    queryKey: ['headline', campaign_id, filter, item],
    queryFn: () =>
      answer(
        api.GET('/v1/campaigns/{campaign_id}/report', {
          params: { path: { campaign_id }, query: { ...filterQuery(filter), item, include_distribution: true } },
        }),
      ),
    placeholderData: keepPreviousData,
    refetchInterval: ({ state }) => (state.data?.snapshot?.refresh_due ? 1000 : 5000),
  });

function useReportQuery<T>(name: string, scope: Scope, choice: unknown, queryFn: () => Promise<T>) {
  return useQuery({ queryKey: ['report', name, scope, choice], queryFn, placeholderData: keepPreviousData });
}

export function useFigures(scope: Scope, group_by: ReportDimension[]) {
  const { campaign_id, filter, item } = scope;
  return useReportQuery('figures', scope, group_by, () =>
    allPages(
      (page) =>
        api.GET('/v1/campaigns/{campaign_id}/report', {
          params: { path: { campaign_id }, query: { ...page, ...filterQuery(filter), item, group_by } },
        }),
      (report) => report.rows,
    ),
  );
}

export function useCompletion(scope: Scope, group_by: ReportDimension[]) {
  const { campaign_id, filter } = scope;
  return useReportQuery('completion', scope, group_by, () =>
    allPages(
      (page) =>
        api.GET('/v1/campaigns/{campaign_id}/completion', {
          params: { path: { campaign_id }, query: { ...page, ...filterQuery(filter), group_by } },
        }),
      (report) => report.rows,
    ),
  );
}

export const useTrend = (scope: Scope) =>
  useReportQuery('trend', scope, null, () =>
    answer(
      api.GET('/v1/trend', {
        params: { query: { ...filterQuery(scope.filter), item: scope.item, period: 'TREND_PERIOD_ACADEMIC_YEAR' } },
      }),
    ),
  );

export function useRanking(scope: Scope) {
  const { campaign_id, filter, item } = scope;
  return useReportQuery('ranking', scope, null, () =>
    answer(
      api.GET('/v1/campaigns/{campaign_id}/ranking', {
        params: { path: { campaign_id }, query: { ...filterQuery(filter), item } },
      }),
    ),
  );
}

export const groupKey = (group?: ReportGroup) =>
  JSON.stringify([group?.region, group?.school_id, group?.grade, group?.class_name, group?.sex]);
