import { useMutation } from '@tanstack/react-query';
import { useState } from 'react';
import { answer, api, asFile, saveFile } from '../../api/client';
import { useCaller } from '../../api/queries';
import { schoolOptions } from '../../domain/options';
import { useAddress } from '../../domain/urlParams';
import { CampaignSelect, WithCampaign, type Setting } from '../../domain/WithCampaign';
import type { School } from '../../generated/api';
import { t } from '../../i18n';
import { ActionButton } from '../../ui/dialogs';
import { Select } from '../../ui/fields';
import { Card, Page } from '../../ui/layout';
import { Failure, Notice } from '../../ui/states';
import { DropZone } from './DropZone';
import { ImportJob } from './ImportJob';
import { RecentImports } from './RecentImports';
import { upload, type Upload } from './upload';

export function ImportPage() {
  return <WithCampaign title={t('import.title')}>{(setting) => <Import setting={setting} />}</WithCampaign>;
}

function Import({ setting }: { setting: Setting }) {
  const { campaign, standard, schools } = setting;
  const caller = useCaller();
  const [address, change] = useAddress();
  const school = caller.school ?? schools.find(({ id }) => id === address.school);
  // The file behind the dry run on the screen. It is gone after a reload, and must then be chosen again.
  const [checked, setChecked] = useState<{ job: string; upload: Upload }>();
  const sending = useMutation({
    mutationFn: ({ what, dryRun }: { what: Upload; dryRun: boolean }) => upload(what, dryRun),
    onSuccess: (job, { what, dryRun }) => {
      setChecked(dryRun ? { job: job.id, upload: what } : undefined);
      change({ job: job.id, campaign: what.campaign_id });
    },
  });
  const send = (what: Upload, dryRun: boolean) => sending.isPending || sending.mutate({ what, dryRun });

  // A copy, so that what is confirmed is what was checked even if the file is saved again meanwhile.
  const reading = useMutation({
    mutationFn: async (file: File) => new File([await file.arrayBuffer()], file.name),
    onSuccess: (file) => school && send({ campaign_id: campaign.id, school_code: school.code, file, answers: {} }, true),
  });

  const held = checked?.job === address.job ? checked.upload : undefined;
  return (
    <Page
      title={t('import.title')}
      lead={address.job ? [campaign.name, school?.name].filter(Boolean).join(' · ') : t('import.lead')}
    >
      <Failure error={sending.error ?? reading.error} />
      {address.job ? (
        <ImportJob
          key={address.job}
          id={address.job}
          standard={standard}
          busy={sending.isPending}
          check={
            held && {
              answers: held.answers,
              again: (answers) => send({ ...held, answers }, true),
              confirm: () => send(held, false),
            }
          }
          onLeave={() => change({ job: '' })}
        />
      ) : (
        <>
          <div className="filters">
            <CampaignSelect campaign={campaign} />
            {!caller.school && (
              <Select
                label={t('school')}
                value={address.school}
                options={[[0, t('choose')], ...schoolOptions(schools)]}
                onChange={(id) => change({ school: id })}
              />
            )}
          </div>
          {campaign.locked && <Notice>{t('error.CAMPAIGN_LOCKED')}</Notice>}
          <div className="pair lopsided">
            <DropZone
              obstacle={
                campaign.locked
                  ? t('campaigns.locked')
                  : school
                    ? ''
                    : t(schools.length > 0 ? 'import.chooseSchool' : 'import.addSchool')
              }
              busy={sending.isPending || reading.isPending}
              onFile={reading.mutate}
            />
            <Template setting={setting} school={school} />
          </div>
          <RecentImports campaign={campaign.id} school={school?.id} schools={schools} />
        </>
      )}
    </Page>
  );
}

function Template({ setting: { campaign }, school }: { setting: Setting; school?: School }) {
  const download = async () => {
    const params = { path: { campaign_id: campaign.id }, query: { school_id: school?.id } };
    const file = await answer(api.GET('/v1/campaigns/{campaign_id}/template', { params, ...asFile }));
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
