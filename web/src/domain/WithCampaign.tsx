import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { useCaller, useCampaigns, useSchools, useStandard } from '../api/queries';
import type { Campaign, School, Standard } from '../generated/api';
import { t } from '../i18n';
import { Select } from '../ui/fields';
import { Card, Page } from '../ui/layout';
import { Empty, Loaded } from '../ui/states';
import { useAddress } from './urlParams';

/** What a page about one campaign starts from. */
export interface Setting {
  campaign: Campaign;
  standard: Standard;
  /** The schools in the caller's scope. */
  schools: School[];
}

/** Loads the campaign in the address, or else the newest, with its standard and the caller's schools. */
export function WithCampaign({ title, children }: { title: string; children: (setting: Setting) => ReactNode }) {
  const [address] = useAddress();
  const campaigns = useCampaigns();
  const schools = useSchools();
  return (
    <Loaded query={campaigns}>
      {(all) => {
        const campaign = address.campaign ? all.find(({ id }) => id === address.campaign) : all[0];
        if (!campaign) return <NoCampaign title={title} others={all.length > 0} />;
        return (
          <WithStandard name={campaign.standard}>
            {(standard) => <Loaded query={schools}>{(inScope) => children({ campaign, standard, schools: inScope })}</Loaded>}
          </WithStandard>
        );
      }}
    </Loaded>
  );
}

export function WithStandard({ name, children }: { name: string; children: (standard: Standard) => ReactNode }) {
  return <Loaded query={useStandard(name)}>{children}</Loaded>;
}

function NoCampaign({ title, others }: { title: string; others: boolean }) {
  const isAdmin = useCaller().role === 'ROLE_ADMIN';
  return (
    <Page title={title}>
      <Card>
        {others ? (
          <Empty title={t('campaign.unknown')}>
            <Link href="/">{t('home')}</Link>
          </Empty>
        ) : (
          <Empty title={t('campaign.none')}>
            {isAdmin ? <Link href="/campaigns">{t('campaign.first')}</Link> : t('campaign.askAdmin')}
          </Empty>
        )}
      </Card>
    </Page>
  );
}

export function CampaignSelect({ campaign }: { campaign: Campaign }) {
  const [, change] = useAddress();
  const campaigns = useCampaigns().data ?? [campaign];
  return (
    <Select
      label={t('campaign')}
      value={campaign.id}
      options={campaigns.map(({ id, name }) => [id, name])}
      onChange={(id) => change({ campaign: id, job: '' })}
    />
  );
}
