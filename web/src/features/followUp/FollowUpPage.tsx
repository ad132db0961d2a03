import { useClasses } from '../../api/queries';
import { classKey, parseClassKey } from '../../domain/options';
import { SchoolFilter, useSelectedSchool } from '../../domain/SchoolFilter';
import { campaignForSchool, SubmissionNotice, useSubmission } from '../../domain/submissions';
import { useUrlParams } from '../../domain/urlParams';
import { CampaignSelect, WithCampaign, type CampaignData } from '../../domain/WithCampaign';
import { t } from '../../i18n';
import { classLabel } from '../../i18n/format';
import { Select, Tabs } from '../../ui/fields';
import { Page } from '../../ui/layout';
import { Excuses } from './Excuses';
import { Failures } from './Failures';

export function FollowUpPage() {
  return <WithCampaign title={t('nav.followUp')}>{(campaignData) => <FollowUp {...campaignData} />}</WithCampaign>;
}

function FollowUp(campaignData: CampaignData) {
  const [urlParams, updateUrlParams] = useUrlParams();
  const school_id = useSelectedSchool();
  const classes = useClasses(campaignData.campaign.id, school_id).data ?? [];
  const chosenClass = classes.find(({ grade, class_name }) => grade === urlParams.grade && class_name === urlParams.class);
  const placement = { school_id, grade: chosenClass?.grade ?? 0, class_name: chosenClass?.class_name ?? '' };
  const submission = useSubmission(campaignData.campaign, school_id);
  const tab = urlParams.tab === 'failures' ? 'failures' : 'excuses';
  const List = tab === 'failures' ? Failures : Excuses;
  return (
    <Page title={t('nav.followUp')}>
      <Tabs
        label={t('followUp.lists')}
        value={tab}
        options={[
          ['excuses', t('followUp.excuses')],
          ['failures', t('followUp.failures')],
        ]}
        onChange={(chosen) => updateUrlParams({ tab: chosen, show: '' })}
      />
      <SubmissionNotice submission={submission} />
      <List {...campaignData} campaign={campaignForSchool(campaignData.campaign, submission)} placement={placement}>
        <CampaignSelect campaign={campaignData.campaign} />
        <SchoolFilter />
        {school_id > 0 && (
          <Select
            label={t('class')}
            value={classKey(placement.grade, placement.class_name)}
            options={[['', t('all')], ...classes.map((c) => [classKey(c.grade, c.class_name), classLabel(c)] as const)]}
            onChange={(key) => updateUrlParams(parseClassKey(key))}
          />
        )}
      </List>
    </Page>
  );
}
