import { useQuery } from '@tanstack/react-query';
import { Link } from 'wouter';
import { useAbilities } from '../api/abilities';
import { api, unwrap } from '../api/client';
import type { Campaign, Submission } from '../generated/api';
import { t } from '../i18n';
import { joinSentences } from '../i18n/format';
import { Notice } from '../ui/states';
import { pageUrl } from './urlParams';

/** Returns a school's submission, once it has loaded. School 0 and a spot check have none. */
export function useSubmission(campaign: Campaign, school_id = 0) {
  const path = { campaign_id: campaign.id, school_id };
  return useQuery({
    queryKey: ['submissions', 'school', path],
    queryFn: () => unwrap(api.GET('/v1/campaigns/{campaign_id}/submissions/{school_id}', { params: { path } })),
    enabled: school_id > 0 && !campaign.spot_check_of_id,
  }).data;
}

/** Returns the campaign as it applies to one school. While the school is submitted, it is locked. */
export const campaignForSchool = (campaign: Campaign, submission?: Submission): Campaign =>
  submission?.closed ? { ...campaign, locked: true } : campaign;

/** Says that a school's results are submitted, or were returned and why. It shows nothing in any other state. */
export function SubmissionNotice({ submission, withLink = true }: { submission?: Submission; withLink?: boolean }) {
  const { hasWholeSchool } = useAbilities();
  if (!submission || (!submission.closed && submission.state !== 'SUBMISSION_STATE_RETURNED')) return null;
  const { campaign_id, school_id, state, closed, last_step } = submission;
  const link = withLink && hasWholeSchool(school_id) && (
    <Link href={pageUrl('/submissions', { campaign: campaign_id, school: school_id })}>{t('submissions.open')}</Link>
  );
  return closed ? (
    <Notice tone={state === 'SUBMISSION_STATE_APPROVED' ? 'success' : 'info'} action={link}>
      {t(state === 'SUBMISSION_STATE_APPROVED' ? 'submissions.approvedNote' : 'error.SCHOOL_SUBMITTED')}
    </Notice>
  ) : (
    <Notice tone="warning" action={link}>
      {joinSentences([
        t('submissions.returnedNote'),
        last_step?.reason && t('submissions.returnReason', { reason: last_step.reason }),
      ])}
    </Notice>
  );
}
