import { queryOptions, useQueries, useQuery } from '@tanstack/react-query';
import type { Job } from '../generated/api';
import { api, unwrap } from './client';

export const hasEnded = (job: Job) => job.state !== 'JOB_STATE_QUEUED' && job.state !== 'JOB_STATE_RUNNING';

const jobQuery = (job_id: string) =>
  queryOptions({
    queryKey: ['job', job_id],
    queryFn: () => unwrap(api.GET('/v1/jobs/{job_id}', { params: { path: { job_id } } })),
    // Most jobs are short, so the first ten polls come faster.
    refetchInterval: ({ state }) => !!state.data && !hasEnded(state.data) && (state.dataUpdateCount < 10 ? 300 : 1000),
  });

/** Polls a job until it has ended. The API can also stream a job's progress, but some proxies buffer streams. */
export const useJob = (job_id: string) => useQuery(jobQuery(job_id));

/** Polls several jobs, and returns those that have been fetched, in the same order. */
export function useJobs(ids: string[]) {
  const queries = useQueries({ queries: ids.map(jobQuery) });
  const failed = queries.filter(({ error }) => error);
  return {
    jobs: queries.flatMap(({ data }) => data ?? []),
    error: failed[0]?.error,
    retry: () => failed.forEach((query) => void query.refetch()),
  };
}

export const cancelJob = (job_id: string) =>
  unwrap(api.POST('/v1/jobs/{job_id}:cancel', { params: { path: { job_id } }, body: {} }));
