import { useQueries } from '@tanstack/react-query';
import { api, unwrap } from '../../api/client';
import { hasEnded } from '../../api/jobs';
import { useCampaignName } from '../../api/queries';
import { JobSummary } from '../../domain/JobSummary';
import type { Campaign } from '../../generated/api';
import { t } from '../../i18n';
import { Notice } from '../../ui/states';

/** Says which campaign a campaign was made from, if any. */
export function CampaignSource({ campaign: { promoted_from_id, spot_check_of_id, sample_seed } }: { campaign: Campaign }) {
  const name = useCampaignName()(promoted_from_id || spot_check_of_id);
  if (!name) return null;
  return (
    <div className="muted">
      {spot_check_of_id ? t('derive.spotCheckOf', { name, seed: String(sample_seed) }) : t('derive.promotedFrom', { name })}
    </div>
  );
}

/** Warns of each open campaign whose rosters were left incomplete by a job that stopped early. */
export function StoppedRosters({ campaigns }: { campaigns: Campaign[] }) {
  const jobs = useQueries({
    queries: ['promotion', 'spot_check'].map((kind) => ({
      queryKey: ['jobs', kind],
      queryFn: () => unwrap(api.GET('/v1/jobs', { params: { query: { kind, page_size: 200 } } })),
    })),
  }).flatMap(({ data }) => data?.jobs ?? []);
  return campaigns.map(({ id, name, locked }) => {
    const job = jobs.find(({ campaign_id }) => campaign_id === id);
    if (locked || !job || !hasEnded(job) || job.state === 'JOB_STATE_SUCCEEDED') return null;
    return (
      <Notice key={id} tone="warning">
        <strong>{name}</strong> <JobSummary job={job} />
      </Notice>
    );
  });
}
