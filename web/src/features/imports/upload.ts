import { sendFileRequest } from '../../api/client';
import type { ImportOptions, Job } from '../../generated/api';

/** The user's answers to questions about a file, such as its encoding or its students' grade. */
export type Answers = Partial<
  Pick<
    ImportOptions,
    'encoding' | 'columns' | 'grade' | 'sex' | 'run_time' | 'sheet' | 'overwrite' | 'keep_best' | 'mapping' | 'picks'
  >
>;

export interface Upload {
  campaign_id: number;
  /** Empty if the file goes to all schools. */
  school_code: string;
  all_schools: boolean;
  file: File;
  answers: Answers;
}

/**
 * Uploads a file and returns its job. A repeat with the same `request_id` returns the same job.
 * The route takes a multipart form, which the generated client does not describe.
 */
export async function uploadFile(
  { campaign_id, school_code, all_schools, file, answers }: Upload,
  dry_run: boolean,
  request_id: string,
) {
  const query = new URLSearchParams();
  for (const [name, values] of Object.entries({
    ...answers,
    school_code,
    all_schools,
    dry_run,
    request_id,
  } satisfies Partial<ImportOptions>)) {
    for (const value of [values].flat()) if (value) query.append(name, String(value));
  }
  const body = new FormData();
  body.set('file', file);
  const response = await sendFileRequest(new Request(`/v1/campaigns/${campaign_id}/imports?${query}`, { method: 'POST', body }));
  return (await response.json()) as Job;
}
