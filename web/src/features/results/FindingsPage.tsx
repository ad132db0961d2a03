import { Link } from 'wouter';
import { useAbilities } from '../../api/abilities';
import { Findings } from '../../domain/Findings';
import { schoolOptions } from '../../domain/options';
import { schoolLabel } from '../../domain/schools';
import { pageUrl, useUrlParams } from '../../domain/urlParams';
import { CampaignSelect, type CampaignData } from '../../domain/WithCampaign';
import type { School } from '../../generated/api';
import { t } from '../../i18n';
import { Select } from '../../ui/fields';
import { Page } from '../../ui/layout';

export function FindingsPage({ campaignData: { campaign, schools }, school }: { campaignData: CampaignData; school: School }) {
  const { hasSeveralSchools, withRecords } = useAbilities();
  const [urlParams, updateUrlParams] = useUrlParams();
  return (
    <Page
      title={t('findings.open')}
      subtitle={schoolLabel(school, schools)}
      actions={
        <Link className="button" href={pageUrl('/results', { ...urlParams, tab: '' })}>
          {t('findings.close')}
        </Link>
      }
    >
      <div className="filters">
        <CampaignSelect campaign={campaign} />
        {hasSeveralSchools && (
          <Select
            label={t('school')}
            value={school.id}
            options={schoolOptions(withRecords(schools))}
            onChange={(id) => updateUrlParams({ school: id, grade: 0, class: '' })}
          />
        )}
      </div>
      <Findings campaignId={campaign.id} schoolId={school.id} />
    </Page>
  );
}
