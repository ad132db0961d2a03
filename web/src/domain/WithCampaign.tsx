import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { useAbilities } from '../api/abilities';
import { useCampaigns, useDefaultCampaignId, useSchools, useStandard } from '../api/queries';
import type { Campaign, School, Standard } from '../generated/api';
import { t } from '../i18n';
import { Select } from '../ui/fields';
import { Card, Page } from '../ui/layout';
import { EmptyState, Loading, Notice, WithQuery } from '../ui/states';
import { useUrlParams } from './urlParams';

/** The data that every page about one campaign needs. */
export interface CampaignData {
  /** A spot check counts as locked for a caller who may not write to it. */
  campaign: Campaign;
  standard: Standard;
  /** The schools in the caller's scope. */
  schools: School[];
}

/** Loads a campaign, its standard and the caller's schools. The campaign is the one in the URL, or else the server's default. */
export function WithCampaign({ title, children }: { title: string; children: (campaignData: CampaignData) => ReactNode }) {
  const [urlParams] = useUrlParams();
  const campaigns = useCampaigns();
  const defaultId = useDefaultCampaignId();
  const schools = useSchools();
  const { isLoading, mayWriteSpotChecks } = useAbilities();
  if (isLoading) return <Loading />;
  return (
    <WithQuery query={campaigns}>
      {(allCampaigns) => {
        const found = allCampaigns.find(({ id }) => id === (urlParams.campaign || defaultId));
        if (!found) return <NoCampaign title={title} hasOtherCampaigns={allCampaigns.length > 0} />;
        const campaign = found.spot_check_of_id && !mayWriteSpotChecks ? { ...found, locked: true } : found;
        return (
          <WithStandard name={campaign.standard}>
            {(standard) => (
              <WithQuery query={schools}>
                {(schoolsInScope) => children({ campaign, standard, schools: schoolsInScope })}
              </WithQuery>
            )}
          </WithStandard>
        );
      }}
    </WithQuery>
  );
}

/** Says why a campaign from `WithCampaign` cannot be changed, if it cannot. */
export function LockedNotice({ campaign: { locked, spot_check_of_id } }: { campaign: Campaign }) {
  const { mayWriteSpotChecks } = useAbilities();
  return (
    locked && (
      <Notice>{t(spot_check_of_id && !mayWriteSpotChecks ? 'error.SPOT_CHECK_READ_ONLY' : 'error.CAMPAIGN_LOCKED')}</Notice>
    )
  );
}

export function WithStandard({ name, children }: { name: string; children: (standard: Standard) => ReactNode }) {
  return <WithQuery query={useStandard(name)}>{children}</WithQuery>;
}

function NoCampaign({ title, hasOtherCampaigns }: { title: string; hasOtherCampaigns: boolean }) {
  const { isAdmin } = useAbilities();
  return (
    <Page title={title}>
      <Card>
        {hasOtherCampaigns ? (
          <EmptyState title={t('campaign.unknown')}>
            <Link href="/">{t('home')}</Link>
          </EmptyState>
        ) : (
          <EmptyState title={t('campaign.none')}>
            {isAdmin ? <Link href="/campaigns">{t('campaign.createFirst')}</Link> : t('campaign.askAdmin')}
          </EmptyState>
        )}
      </Card>
    </Page>
  );
}

export function CampaignSelect({ campaign }: { campaign: Campaign }) {
  const [, updateUrlParams] = useUrlParams();
  const campaigns = useCampaigns().data ?? [campaign];
  return (
    <Select
      label={t('campaign')}
      value={campaign.id}
      options={campaigns.map(({ id, name, spot_check_of_id }) => [id, spot_check_of_id ? t('spotCheck.option', { name }) : name])}
      onChange={(id) => updateUrlParams({ campaign: id, job: '' })}
    />
  );
}
