import { pageUrl } from '../../domain/urlParams';
import type { Job } from '../../generated/api';

/** Returns the address of a job's outcome, or of the outcome of another job of the same campaign and school. */
export const jobUrl = (job: Job, id = job.id) =>
  pageUrl('/import', { campaign: job.campaign_id, school: job.school_id, job: id });

/** Returns the address of the results grid of a job's campaign and school. */
export const resultsUrl = (job: Job) => pageUrl('/results', { campaign: job.campaign_id, school: job.school_id });
