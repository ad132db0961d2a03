import { useCaller } from '../../api/queries';
import { useRegions } from '../../api/regions';
import { gradeOptions, schoolOptions, sexOptions } from '../../domain/options';
import { regionOptions } from '../../domain/regions';
import { useUrlParams } from '../../domain/urlParams';
import { CampaignSelect, type CampaignData } from '../../domain/WithCampaign';
import { t } from '../../i18n';
import { itemLabel, totalItemCode } from '../../i18n/format';
import { Select } from '../../ui/fields';
import type { ReportSelection } from './queries';

export function Filters({
  campaignData: { campaign, standard, schools },
  selection,
  withoutItem,
}: {
  campaignData: CampaignData;
  selection: ReportSelection;
  withoutItem?: boolean;
}) {
  const caller = useCaller();
  const [urlParams, updateUrlParams] = useUrlParams();
  const regions = useRegions().data ?? [];
  const within = new Set(regions.filter(({ path }) => path.includes(urlParams.region)).map(({ name }) => name));
  const schoolsInRegion = schools.filter(({ id, region }) => !urlParams.region || within.has(region) || id === urlParams.school);
  const items = standard.items.filter(({ code, better, derived }) => code !== totalItemCode && (better || derived));
  return (
    <div className="filters">
      <CampaignSelect campaign={campaign} />
      {regions.length > 1 && (
        <Select
          label={t('region')}
          value={urlParams.region}
          options={[['', t('all')], ...regionOptions(regions)]}
          onChange={(region) => updateUrlParams({ region, school: 0, class: '', by: '' })}
        />
      )}
      {!caller.school && (
        <Select
          label={t('school')}
          value={urlParams.school}
          options={[[0, t('all')], ...schoolOptions(schoolsInRegion)]}
          onChange={(school) => updateUrlParams({ school, class: '', by: '' })}
        />
      )}
      <Select
        label={t('grade')}
        value={urlParams.grade}
        options={[[0, t('all')], ...gradeOptions(standard)]}
        onChange={(grade) => updateUrlParams({ grade, class: '' })}
      />
      <Select
        label={t('sex')}
        value={urlParams.sex}
        options={[['', t('all')], ...sexOptions()]}
        onChange={(sex) => updateUrlParams({ sex })}
      />
      {!withoutItem && (
        <Select
          label={t('item')}
          value={selection.item}
          options={[[totalItemCode, t('total')], ...items.map((item) => [item.code, itemLabel(item)] as const)]}
          onChange={(item) => updateUrlParams({ item: item === totalItemCode ? '' : item })}
        />
      )}
    </div>
  );
}
