import { transfer } from '../../api/client';
import type { ImportOptions, Job } from '../../generated/api';

/** What a file leaves unsaid. */
export type Answers = Partial<Pick<ImportOptions, 'encoding' | 'columns' | 'grade' | 'sex' | 'run_time' | 'sheet' | 'overwrite'>>;

export interface Upload {
  campaign_id: number;
  school_code: string;
  file: File;
  answers: Answers;
}

/** Uploads a file and returns its job. The route takes a form, so the typed client does not cover it. */
export async function upload({ campaign_id, school_code, file, answers }: Upload, dry_run: boolean) {
  const query = new URLSearchParams();
  for (const [name, values] of Object.entries({ ...answers, school_code, dry_run } satisfies Partial<ImportOptions>)) {
    for (const value of [values].flat()) if (value) query.append(name, String(value));
  }
  const body = new FormData();
  body.set('file', file);
  const response = await transfer(new Request(`/v1/campaigns/${campaign_id}/imports?${query}`, { method: 'POST', body }));
  return (await response.json()) as Job;
}
