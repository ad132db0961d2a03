import { useState } from 'react';
import { useAbilities } from '../../api/abilities';
import { useCampaigns, useClasses, useDefaultCampaignId, useSchools } from '../../api/queries';
import { classKey, schoolOptions } from '../../domain/options';
import { t } from '../../i18n';
import { classLabel } from '../../i18n/format';
import { Select, type Option } from '../../ui/fields';
import { ErrorNotice } from '../../ui/states';

export interface Choice {
  campaign?: number;
  school?: number;
  /** The class's key. */
  key?: string;
}

/** Holds a choice of campaign, school and class. With `allSchools`, the school may be 0. */
export function useClassChoice(initial: Choice = {}, allSchools = false) {
  const { mayManagePeopleOf } = useAbilities();
  const defaultCampaign = useDefaultCampaignId();
  const schools = (useSchools().data ?? []).filter(({ id }) => mayManagePeopleOf(id));
  const [choice, setChoice] = useState(initial);
  const campaignId = choice.campaign ?? defaultCampaign;
  const school = schools.find(({ id }) => id === choice.school) ?? (allSchools ? undefined : schools[0]);
  const classes = useClasses(campaignId, school?.id ?? 0);
  const chosen = classes.data?.find(({ grade, class_name }) => classKey(grade, class_name) === choice.key);
  /** The chosen class, as the API names it. */
  const selection = chosen && {
    campaign_id: campaignId,
    school_id: school?.id,
    grade: chosen.grade,
    class_name: chosen.class_name,
  };
  return { choice, setChoice, campaignId, schools, school, allSchools, classes, selection };
}

/** The fields of a choice. Unless it is `required`, no class means the whole school. */
export function ClassFields({ state, required }: { state: ReturnType<typeof useClassChoice>; required?: boolean }) {
  const { choice, setChoice, campaignId, schools, school, allSchools, classes, selection } = state;
  const campaigns = useCampaigns().data ?? [];
  const classOptions = (classes.data ?? []).map(({ grade, class_name }): Option<string> => [
    classKey(grade, class_name),
    classLabel({ grade, class_name: class_name || t('tokens.unnamedClass') }),
  ]);
  return (
    <>
      {(allSchools || schools.length > 1) && (
        <Select<number>
          label={t('school')}
          value={school?.id ?? 0}
          options={[...(allSchools ? [[0, t('all')] as const] : []), ...schoolOptions(schools)]}
          onChange={(id) => setChoice({ campaign: choice.campaign, school: id })}
        />
      )}
      {school && (
        <>
          <Select
            label={t('campaign')}
            value={campaignId}
            options={campaigns.map(({ id, name }) => [id, name])}
            onChange={(campaign) => setChoice({ ...choice, campaign })}
          />
          <Select
            label={t('class')}
            value={selection ? choice.key : ''}
            required={required}
            options={[['', t(required ? 'choose' : 'all')], ...classOptions]}
            onChange={(key) => setChoice({ ...choice, key })}
          />
        </>
      )}
      <ErrorNotice error={classes.error} retry={classes.refetch} />
    </>
  );
}
