import { useMutation } from '@tanstack/react-query';
import { useState } from 'react';
import { api, downloadOptions, newRequestId, saveFile, unwrap } from '../../api/client';
import { useCaller } from '../../api/queries';
import { schoolOptions } from '../../domain/options';
import { useUrlParams } from '../../domain/urlParams';
import { CampaignSelect, WithCampaign, type CampaignData } from '../../domain/WithCampaign';
import type { School } from '../../generated/api';
import { t } from '../../i18n';
import { ActionButton } from '../../ui/buttons';
import { Select } from '../../ui/fields';
import { Card, Page } from '../../ui/layout';
import { ErrorNotice, Notice } from '../../ui/states';
import { DropZone } from './DropZone';
import { ImportJob } from './ImportJob';
import { RecentImports } from './RecentImports';
import { uploadFile, type Upload } from './upload';

export function ImportPage() {
  return <WithCampaign title={t('import.title')}>{(campaignData) => <Import campaignData={campaignData} />}</WithCampaign>;
}

function Import({ campaignData }: { campaignData: CampaignData }) {
  const { campaign, standard, schools } = campaignData;
  const caller = useCaller();
  const [urlParams, updateUrlParams] = useUrlParams();
  const school = caller.school ?? schools.find(({ id }) => id === urlParams.school);
  // The last dry run and its file. A reload loses the file, and the user must then choose it again.
  // Every attempt to import that file sends the same request id, so a double click or a retry makes one import.
  const [lastDryRun, setLastDryRun] = useState<{ job: string; upload: Upload; importRequestId: string }>();
  const uploadMutation = useMutation({
    mutationFn: ({ upload, dryRun, requestId }: { upload: Upload; dryRun: boolean; requestId: string }) =>
      uploadFile(upload, dryRun, requestId),
    onSuccess: (job, { upload, dryRun }) => {
      setLastDryRun(dryRun ? { job: job.id, upload, importRequestId: newRequestId() } : undefined);
      updateUrlParams({ job: job.id, campaign: upload.campaign_id });
    },
  });
  const startUpload = (upload: Upload, dryRun: boolean, requestId = newRequestId()) =>
    uploadMutation.isPending || uploadMutation.mutate({ upload, dryRun, requestId });

  // Copy the file into memory, so that the import gets the same bytes as the dry run even if the file changes on disk.
  const readFileMutation = useMutation({
    mutationFn: async (file: File) => new File([await file.arrayBuffer()], file.name),
    onSuccess: (file) => school && startUpload({ campaign_id: campaign.id, school_code: school.code, file, answers: {} }, true),
  });

  const shownDryRun = lastDryRun?.job === urlParams.job ? lastDryRun : undefined;
  return (
    <Page
      title={t('import.title')}
      subtitle={urlParams.job ? [campaign.name, school?.name].filter(Boolean).join(' · ') : t('import.subtitle')}
    >
      <ErrorNotice error={uploadMutation.error ?? readFileMutation.error} />
      {urlParams.job ? (
        <ImportJob
          key={urlParams.job}
          id={urlParams.job}
          standard={standard}
          busy={uploadMutation.isPending}
          dryRunActions={
            shownDryRun && {
              answers: shownDryRun.upload.answers,
              repeat: (answers) => startUpload({ ...shownDryRun.upload, answers }, true),
              confirm: () => startUpload(shownDryRun.upload, false, shownDryRun.importRequestId),
            }
          }
          onChooseAnotherFile={() => updateUrlParams({ job: '' })}
        />
      ) : (
        <>
          <div className="filters">
            <CampaignSelect campaign={campaign} />
            {!caller.school && (
              <Select
                label={t('school')}
                value={urlParams.school}
                options={[[0, t('choose')], ...schoolOptions(schools)]}
                onChange={(id) => updateUrlParams({ school: id })}
              />
            )}
          </div>
          {campaign.locked && <Notice>{t('error.CAMPAIGN_LOCKED')}</Notice>}
          <div className="two-columns wide-first">
            <DropZone
              disabledReason={
                campaign.locked
                  ? t('campaigns.locked')
                  : school
                    ? ''
                    : t(schools.length > 0 ? 'import.chooseSchool' : 'import.addSchool')
              }
              busy={uploadMutation.isPending || readFileMutation.isPending}
              onFile={readFileMutation.mutate}
            />
            <Template campaignData={campaignData} school={school} />
          </div>
          <RecentImports campaign={campaign} school={school?.id} schools={schools} />
        </>
      )}
    </Page>
  );
}

function Template({ campaignData: { campaign }, school }: { campaignData: CampaignData; school?: School }) {
  const download = async () => {
    const params = { path: { campaign_id: campaign.id }, query: { school_id: school?.id } };
    const file = await unwrap(api.GET('/v1/campaigns/{campaign_id}/template', { params, ...downloadOptions }));
    saveFile(file, `${[campaign.name, school?.name, t('import.templateFile')].filter(Boolean).join(' ')}.xlsx`);
  };
  return (
    <Card title={t('import.templateTitle')}>
      <p className="muted">{t('import.templateNote')}</p>
      <div>
        <ActionButton label={t('import.template')} icon="download" action={download} />
      </div>
    </Card>
  );
}
