import { api, sendFileRequest, unwrap } from '../../api/client';
import type { ImportOptions } from '../../generated/api';

/** The user's answers to questions about a file, such as its encoding or its students' grade. */
export type Answers = Partial<
  Pick<
    ImportOptions,
    | 'encoding'
    | 'columns'
    | 'grade'
    | 'sex'
    | 'run_time'
    | 'sheet'
    | 'overwrite'
    | 'retake'
    | 'keep_best'
    | 'whole_roster'
    | 'renumber'
    | 'mapping'
    | 'picks'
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

/** Uploads a file and returns its job. A repeat with the same `request_id` returns the same job. */
export function uploadFile({ campaign_id, file, answers, ...target }: Upload, dry_run: boolean, request_id: string) {
  const form = new FormData();
  form.set('file', file);
  const given = Object.fromEntries(Object.entries(answers).filter(([, answer]) => answer)) as Answers;
  return unwrap(
    api.POST('/v1/campaigns/{campaign_id}/imports', {
      params: {
        path: { campaign_id },
        query: { ...given, school_code: target.school_code, all_schools: target.all_schools, dry_run, request_id },
      },
      body: { file: file.name },
      bodySerializer: () => form,
      fetch: sendFileRequest,
    }),
  );
}
