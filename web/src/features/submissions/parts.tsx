import type { Campaign, Submission, SubmissionState } from '../../generated/api';
import { t } from '../../i18n';
import { formatDate, formatNumber } from '../../i18n/format';
import { Badge } from '../../ui/layout';
import type { Tone } from '../../ui/states';

const tones: Partial<Record<SubmissionState, Tone>> = {
  SUBMISSION_STATE_SUBMITTED: 'info',
  SUBMISSION_STATE_RETURNED: 'warning',
  SUBMISSION_STATE_APPROVED: 'success',
};

export function StateBadges({ submission: { state, overdue } }: { submission: Submission }) {
  return (
    <span>
      <Badge tone={tones[state]}>{t(`submissionState.${state}`)}</Badge>{' '}
      {overdue && <Badge tone="danger">{t('submissions.overdue')}</Badge>}
    </span>
  );
}

export const describeDeadline = ({ deadline }: Campaign) =>
  deadline ? t('submissions.dueBy', { date: formatDate(deadline) }) : t('submissions.noDeadline');

/** Shows a count out of a total, with a bar. */
export function Share({ label, count, total }: { label: string; count: number; total: number }) {
  return (
    <span className="share">
      <meter aria-label={label} value={count} max={Math.max(total, 1)} />
      <span>{`${formatNumber(count)} / ${formatNumber(total)}`}</span>
    </span>
  );
}
