import { useQuery } from '@tanstack/react-query';
import type { Job } from '../generated/api';
import { answer, api } from './client';

export const hasEnded = (job: Job) => job.state !== 'JOB_STATE_QUEUED' && job.state !== 'JOB_STATE_RUNNING';

/** Follows a job until it has ended. Polling, unlike the API's stream, gets through proxies that buffer. */
export const useJob = (job_id: string) =>
  useQuery({
    queryKey: ['job', job_id],
    queryFn: () => answer(api.GET('/v1/jobs/{job_id}', { params: { path: { job_id } } })),
    refetchInterval: ({ state }) => !!state.data && !hasEnded(state.data) && (state.dataUpdateCount < 10 ? 300 : 1000),
  });

export const cancelJob = (job_id: string) =>
  answer(api.POST('/v1/jobs/{job_id}:cancel', { params: { path: { job_id } }, body: {} }));
