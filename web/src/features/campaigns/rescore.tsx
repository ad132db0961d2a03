import { useQuery } from '@tanstack/react-query';
import { useEffect, useState } from 'react';
import { api, ApiError, unwrap } from '../../api/client';
import { cancelJob, hasEnded, useJob } from '../../api/jobs';
import { followJob } from '../../domain/FollowedJob';
import { JobProgress } from '../../domain/JobProgress';
import { JobSummary } from '../../domain/JobSummary';
import type { Campaign, RescorePreview } from '../../generated/api';
import { t } from '../../i18n';
import { formatNumber } from '../../i18n/format';
import { DialogButton } from '../../ui/buttons';
import { FormDialog, type FieldReader } from '../../ui/dialogs';
import { Facts, FromTo } from '../../ui/Facts';
import { Checkbox, Input } from '../../ui/fields';
import { ErrorNotice, Notice, WithQuery } from '../../ui/states';
import { StandardSelect } from './StandardSelect';

const startRescore = (campaign: Campaign, body: { standard: string; reason?: string; dry_run?: boolean }) =>
  unwrap(api.POST('/v1/campaigns/{campaign_id}:rescore', { params: { path: { campaign_id: campaign.id } }, body }));

/** Asks for a standard, previews the rescore with a dry run, and then starts it. */
export function RescoreDialog({ campaign, onClose }: { campaign: Campaign; onClose: () => void }) {
  const [dryRun, setDryRun] = useState<{ id: string; standard: string }>();
  if (dryRun) {
    return <ConfirmRescoreDialog campaign={campaign} {...dryRun} onBack={() => setDryRun(undefined)} onClose={onClose} />;
  }
  const preview = async (field: FieldReader) => {
    const standard = field('standard');
    setDryRun({ id: (await startRescore(campaign, { standard, dry_run: true })).id, standard });
  };
  return (
    <FormDialog
      title={t('campaigns.rescore')}
      subtitle={t('campaigns.rescoreNote', { name: campaign.name })}
      submitLabel={t('previewChange')}
      onSubmit={preview}
      keepOpen
      onClose={onClose}
    >
      <StandardSelect defaultStandard={campaign.standard} />
    </FormDialog>
  );
}

interface ConfirmProps {
  campaign: Campaign;
  /** The id of the dry run's job. */
  id: string;
  standard: string;
  onBack: () => void;
  onClose: () => void;
}

function ConfirmRescoreDialog({ campaign, id, standard, onBack, onClose }: ConfirmProps) {
  const dryRun = useJob(id);
  const preview = dryRun.data?.state === 'JOB_STATE_SUCCEEDED' ? dryRun.data.rescore?.preview : undefined;
  // A dry run reads the whole campaign, so it is stopped if the user leaves. That has no effect once it has ended.
  useEffect(() => () => void cancelJob(id).catch(() => undefined), [id]);
  const rescore = async (field: FieldReader) => {
    const job = await startRescore(campaign, { standard, reason: field('reason') });
    onClose();
    followJob(job.id);
  };
  return (
    <FormDialog
      title={t('campaigns.rescore')}
      subtitle={t('rescore.previewNote', { name: campaign.name })}
      submitLabel={t('campaigns.rescore')}
      submitDisabled={!preview}
      danger={!!preview && coversNobody(preview)}
      onSubmit={rescore}
      keepOpen
      extraButton={
        <button type="button" className="quiet" onClick={onBack}>
          {t('back')}
        </button>
      }
      onClose={onClose}
    >
      <p tabIndex={-1}>
        {standard === campaign.standard ? <strong>{standard}</strong> : <FromTo from={campaign.standard} to={standard} />}
      </p>
      <WithQuery query={dryRun}>
        {(job) =>
          hasEnded(job) ? <ErrorNotice error={job.error && ApiError.fromStatus(job.error)} /> : <JobProgress job={job} />
        }
      </WithQuery>
      {preview && <Preview preview={preview} />}
      <Input label={t('optionalReason')} name="reason" maxLength={500} />
    </FormDialog>
  );
}

const coversNobody = ({ scorecards, uncovered }: RescorePreview) => Number(scorecards) > 0 && uncovered === scorecards;

function Preview({ preview }: { preview: RescorePreview }) {
  const counts = ['scorecards', 'uncovered', 'changed_scores', 'lost_scores', 'lost_totals'] as const;
  const uncovered = Number(preview.uncovered);
  return (
    <>
      <Facts rows={counts.map((name) => [t(`rescore.${name}`), formatNumber(Number(preview[name]))])} />
      {uncovered > 0 && (
        <Notice tone={coversNobody(preview) ? 'danger' : 'warning'}>
          <p>{t(coversNobody(preview) ? 'rescore.coversNobody' : 'rescore.coversSome', { count: uncovered })}</p>
          <Checkbox label={t('rescore.anyway')} required />
        </Notice>
      )}
    </>
  );
}

/** Warns of each campaign whose last rescore stopped early, which leaves it scored under two standards. */
export function StoppedRescores({ campaigns }: { campaigns: Campaign[] }) {
  const jobs = useQuery({
    queryKey: ['jobs', 'rescore'],
    queryFn: () => unwrap(api.GET('/v1/jobs', { params: { query: { kind: 'rescore', page_size: 200 } } })),
  }).data?.jobs;
  return campaigns.map((campaign) => {
    // A job that was refused before it began never gave the campaign its standard.
    const job = jobs?.find(
      ({ campaign_id, rescore }) => campaign_id === campaign.id && !rescore?.dry_run && rescore?.standard === campaign.standard,
    );
    if (!job || !hasEnded(job) || job.state === 'JOB_STATE_SUCCEEDED') return null;
    return (
      <Notice key={campaign.id} tone="warning">
        <p>
          <strong>{campaign.name}</strong> <JobSummary job={job} />
        </p>
        <DialogButton label={t('rescore.finish')} disabled={campaign.locked}>
          {(close) => <RescoreDialog campaign={campaign} onClose={close} />}
        </DialogButton>
      </Notice>
    );
  });
}
