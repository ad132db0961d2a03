import { useEffect, useState } from 'react';
import { api, ApiError, newRequestId, unwrap } from '../../api/client';
import { cancelJob, hasEnded, useJob } from '../../api/jobs';
import { invalidateQueries, useCampaigns, useDefaultCampaignId } from '../../api/queries';
import { followJob } from '../../domain/FollowedJob';
import { JobProgress } from '../../domain/JobProgress';
import type { Campaign, CreateCampaignRequest } from '../../generated/api';
import { t } from '../../i18n';
import { FormDialog, type FieldReader } from '../../ui/dialogs';
import { Input, Select } from '../../ui/fields';
import { ErrorNotice, WithQuery } from '../../ui/states';
import { DateDoubtsNotice, DeadlineField } from './dialogs';
import { RosterPreview } from './RosterPreview';
import { readSample, SampleFields } from './SampleFields';
import { StandardSelect } from './StandardSelect';

interface Props {
  kind: 'promotion' | 'spotCheck';
  onClose: () => void;
}

/** Asks for a campaign that is made from another, previews its rosters with a dry run, and then creates it. */
export function DeriveCampaignDialog({ kind, onClose }: Props) {
  const sources = (useCampaigns().data ?? []).filter(({ spot_check_of_id }) => !spot_check_of_id);
  const [sourceId, setSourceId] = useState(useDefaultCampaignId());
  const [request, setRequest] = useState<CreateCampaignRequest>();
  const [dryRun, setDryRun] = useState<Campaign>();
  if (request && dryRun) {
    return <ConfirmDialog kind={kind} request={request} dryRun={dryRun} onBack={() => setDryRun(undefined)} onClose={onClose} />;
  }
  const source = sources.find(({ id }) => id === sourceId);
  const preview = async (field: FieldReader) => {
    const body = {
      name: field('name'),
      date: field('date'),
      ...(kind === 'promotion'
        ? { promote_from_id: sourceId, standard: field('standard'), deadline: field('deadline') }
        : { spot_check_of_id: sourceId, sample: readSample(field) }),
    };
    setDryRun(await unwrap(api.POST('/v1/campaigns', { body: { ...body, dry_run: true } })));
    setRequest(body);
  };
  const keptStandard = request?.promote_from_id === sourceId ? request.standard : undefined;
  return (
    <FormDialog
      title={t(`derive.${kind}`)}
      subtitle={t(`derive.${kind}Note`)}
      submitLabel={t('previewChange')}
      onSubmit={preview}
      keepOpen
      onClose={onClose}
    >
      <Select
        label={t(`derive.${kind}Source`)}
        value={sourceId}
        options={sources.map(({ id, name }) => [id, name])}
        onChange={setSourceId}
      />
      <Input label={t('name')} name="name" defaultValue={request?.name} required />
      <Input
        label={t('date')}
        hint={kind === 'promotion' ? t('derive.dateHint') : undefined}
        name="date"
        type="date"
        max="9999-12-31"
        defaultValue={request?.date}
        required
      />
      {kind === 'promotion' && <DeadlineField defaultValue={request?.deadline} />}
      {kind === 'promotion' ? (
        <StandardSelect key={sourceId} defaultStandard={keptStandard ?? source?.standard} />
      ) : (
        <SampleFields initial={request?.sample} />
      )}
    </FormDialog>
  );
}

interface ConfirmProps extends Props {
  request: CreateCampaignRequest;
  dryRun: Campaign;
  onBack: () => void;
}

function ConfirmDialog({ kind, request, dryRun, onBack, onClose }: ConfirmProps) {
  const [request_id] = useState(newRequestId);
  const jobId = dryRun.roster_job_id;
  const counting = useJob(jobId);
  const counted = counting.data?.state === 'JOB_STATE_SUCCEEDED' ? counting.data : undefined;
  // A dry run reads the whole campaign, so it is stopped if the user leaves. That has no effect once it has ended.
  useEffect(() => () => void cancelJob(jobId).catch(() => undefined), [jobId]);
  const create = async () => {
    // The seed of the dry run makes the sample the one that was previewed.
    const sample = request.sample && { ...request.sample, seed: dryRun.sample_seed };
    const created = await unwrap(api.POST('/v1/campaigns', { body: { ...request, sample, request_id } }));
    await invalidateQueries('campaigns');
    onClose();
    followJob(created.roster_job_id);
  };
  return (
    <FormDialog
      title={t(`derive.${kind}`)}
      subtitle={t('derive.previewNote', { name: dryRun.name })}
      submitLabel={t('create')}
      submitDisabled={!counted}
      onSubmit={create}
      keepOpen
      wide
      extraButton={
        <button type="button" className="quiet" onClick={onBack}>
          {t('back')}
        </button>
      }
      onClose={onClose}
    >
      {dryRun.warnings.length > 0 && <DateDoubtsNotice doubts={dryRun} />}
      <WithQuery query={counting}>
        {(job) =>
          hasEnded(job) ? <ErrorNotice error={job.error && ApiError.fromStatus(job.error)} /> : <JobProgress job={job} />
        }
      </WithQuery>
      {counted && <RosterPreview job={counted} />}
    </FormDialog>
  );
}
