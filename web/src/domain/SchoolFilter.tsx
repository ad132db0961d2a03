import { useAbilities } from '../api/abilities';
import { useSchools } from '../api/queries';
import { t } from '../i18n';
import { Select } from '../ui/fields';
import { schoolOptions } from './options';
import { useUrlParams } from './urlParams';

/** Returns the schools whose records the caller may list. */
export const useRecordSchools = () => useAbilities().withRecords(useSchools().data ?? []);

/** Returns the school whose records a page shows. It is 0, for all of the caller's schools, until one is chosen. */
export function useSelectedSchool() {
  const [{ school }] = useUrlParams();
  return useAbilities().onlySchoolId || school;
}

/** Lets a caller with several schools choose one, or all of them. A page that always shows one school passes it as `only`. */
export function SchoolFilter({ only }: { only?: number }) {
  const { hasSeveralSchools } = useAbilities();
  const [{ school }, updateUrlParams] = useUrlParams();
  const schools = useRecordSchools();
  return (
    hasSeveralSchools && (
      <Select
        label={t('school')}
        value={only ?? school}
        options={only ? schoolOptions(schools) : [[0, t('all')], ...schoolOptions(schools)]}
        onChange={(id) => updateUrlParams({ school: id, grade: 0, class: '' })}
      />
    )
  );
}
