import { useMutation } from '@tanstack/react-query';
import { useState } from 'react';
import { useAbilities } from '../../api/abilities';
import { api, downloadOptions, saveFile, unwrap } from '../../api/client';
import { schoolOptions } from '../../domain/options';
import { campaignForSchool, SubmissionNotice, useSubmission } from '../../domain/submissions';
import { useUrlParams } from '../../domain/urlParams';
import { CampaignSelect, LockedNotice, type CampaignData } from '../../domain/WithCampaign';
import type { Job, School } from '../../generated/api';
import { language, t } from '../../i18n';
import { ActionButton } from '../../ui/buttons';
import { Select, type Option } from '../../ui/fields';
import { Card } from '../../ui/layout';
import { Notice } from '../../ui/states';
import { addFile, removeAllFiles } from './chosenFiles';
import { DropZone } from './DropZone';
import { RecentImports } from './RecentImports';
import { RetakeChoice, type RetakeAnswers } from './RetakeChoice';

interface Props {
  campaignData: CampaignData;
  school?: School;
  /** The number of files that were chosen earlier and are not imported. */
  waitingCount: number;
  onChecking: (job?: Job) => void;
  onSeveral: () => void;
}

const allSchoolsOption = -1;

/** Takes the files and says where they go. It also offers the template and lists earlier imports. */
export function ChooseFiles({ campaignData, school, waitingCount, onChecking, onSeveral }: Props) {
  const { campaign } = campaignData;
  const { hasSeveralSchools, withRecords } = useAbilities();
  const schools = withRecords(campaignData.schools);
  const [urlParams, updateUrlParams] = useUrlParams();
  const [wantsAllSchools, setWantsAllSchools] = useState(false);
  const [answers, setAnswers] = useState<RetakeAnswers>({});
  const submission = useSubmission(campaign, school?.id);
  const closedReason = campaign.locked
    ? t('campaigns.locked')
    : submission?.closed && t('submissionState.SUBMISSION_STATE_SUBMITTED');
  const allSchools = wantsAllSchools && !school;
  const choose = useMutation({
    mutationFn: async (files: File[]) => {
      removeAllFiles();
      const [firstCheck] = files.map((file) =>
        addFile({
          campaign_id: campaign.id,
          school_code: school?.code ?? '',
          all_schools: allSchools,
          file,
          answers,
        }),
      );
      if (files.length > 1) onSeveral();
      else onChecking(await firstCheck);
    },
  });
  const options: Option<number>[] = schoolOptions(schools);
  if (schools.length > 1) options.unshift([allSchoolsOption, t('import.allSchools')]);
  return (
    <>
      <div className="filters">
        <CampaignSelect campaign={campaign} />
        {hasSeveralSchools && (
          <Select
            label={t('school')}
            value={allSchools ? allSchoolsOption : urlParams.school}
            options={[[0, t('choose')], ...options]}
            onChange={(id) => {
              setWantsAllSchools(id === allSchoolsOption);
              updateUrlParams({ school: Math.max(id, 0) });
            }}
          />
        )}
      </div>
      <LockedNotice campaign={campaign} />
      <SubmissionNotice submission={submission} />
      {allSchools && <Notice>{t('import.allSchoolsNote')}</Notice>}
      {waitingCount > 1 && (
        <Notice
          action={
            <button type="button" onClick={onSeveral}>
              {t('files.open')}
            </button>
          }
        >
          {t('files.stillWaiting', { count: waitingCount })}
        </Notice>
      )}
      <div className="two-columns wide-first">
        <div className="stack tight">
          <DropZone
            disabledReason={
              closedReason || (school || allSchools ? '' : t(schools.length > 0 ? 'import.chooseSchool' : 'import.addSchool'))
            }
            busy={choose.isPending}
            onFiles={choose.mutate}
          />
          <RetakeChoice answers={answers} onChange={setAnswers} />
        </div>
        <Template campaignData={campaignData} school={school} />
      </div>
      <RecentImports campaign={campaignForSchool(campaign, submission)} school={school?.id} schools={schools} />
    </>
  );
}

function Template({ campaignData: { campaign }, school }: { campaignData: CampaignData; school?: School }) {
  const download = async () => {
    const params = { path: { campaign_id: campaign.id }, query: { school_id: school?.id, language: language.get() } };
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
