import { Link } from 'wouter';
import { useCaller } from '../../api/queries';
import { gradeOptions, regionsOf, schoolOptions, sexOptions } from '../../domain/options';
import { addressOf, useAddress, type Address } from '../../domain/urlParams';
import { CampaignSelect, type Setting } from '../../domain/WithCampaign';
import { t } from '../../i18n';
import { gradeName, itemName, totalCode } from '../../i18n/format';
import { Select } from '../../ui/fields';
import type { Scope } from './queries';

export function Filters({ setting: { campaign, standard, schools }, scope }: { setting: Setting; scope: Scope }) {
  const caller = useCaller();
  const [address, change] = useAddress();
  const regions = regionsOf(schools);
  const inRegion = schools.filter(({ id, region }) => !address.region || region === address.region || id === address.school);
  const items = standard.items.filter(({ code, better, derived }) => code !== totalCode && (better || derived));
  return (
    <div className="filters">
      <CampaignSelect campaign={campaign} />
      {regions.length > 1 && (
        <Select
          label={t('region')}
          value={address.region}
          options={[['', t('all')], ...regions.map((region) => [region, region] as const)]}
          onChange={(region) => change({ region, school: 0, class: '', by: '' })}
        />
      )}
      {!caller.school && (
        <Select
          label={t('school')}
          value={address.school}
          options={[[0, t('all')], ...schoolOptions(inRegion)]}
          onChange={(school) => change({ school, class: '', by: '' })}
        />
      )}
      <Select
        label={t('grade')}
        value={address.grade}
        options={[[0, t('all')], ...gradeOptions(standard)]}
        onChange={(grade) => change({ grade, class: '' })}
      />
      <Select
        label={t('sex')}
        value={address.sex}
        options={[['', t('all')], ...sexOptions()]}
        onChange={(sex) => change({ sex })}
      />
      <Select
        label={t('item')}
        value={scope.item}
        options={[[totalCode, t('total')], ...items.map((item) => [item.code, itemName(item)] as const)]}
        onChange={(item) => change({ item: item === totalCode ? '' : item })}
      />
    </div>
  );
}

/** The way from all schools down to a class. Each step leads back up. */
export function Trail({ setting }: { setting: Setting }) {
  const caller = useCaller();
  const [address] = useAddress();
  const school = setting.schools.find(({ id }) => id === address.school);
  const steps: [name: string | undefined, cleared: Partial<Address>][] = [
    [caller.school?.name ?? (caller.region || t('reports.allSchools')), { region: '', school: 0, grade: 0, class: '' }],
    [address.region, { school: 0, grade: 0, class: '' }],
    [caller.school ? '' : school?.name, { grade: 0, class: '' }],
    [address.grade ? gradeName(address.grade) : '', { class: '' }],
    [address.class, {}],
  ];
  const taken = steps.filter(([name]) => name);
  return (
    <nav className="trail" aria-label={t('reports.trail')}>
      {taken.map(([name, cleared], i) => (
        <span key={i}>
          {i < taken.length - 1 ? <Link href={addressOf('/reports', { ...address, ...cleared, by: '' })}>{name}</Link> : name}
        </span>
      ))}
      {address.class && caller.role !== 'ROLE_ANALYST' && (
        <Link
          className="onward"
          href={addressOf('/results', {
            campaign: address.campaign,
            school: address.school,
            grade: address.grade,
            class: address.class,
          })}
        >
          {t('reports.openClass')}
        </Link>
      )}
    </nav>
  );
}
