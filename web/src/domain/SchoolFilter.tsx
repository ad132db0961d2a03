import { useAbilities } from '../api/abilities';
import { useSchools } from '../api/queries';
import { t } from '../i18n';
import { Select, type Option } from '../ui/fields';
import { schoolOptions } from './options';
import { useUrlParams } from './urlParams';

/** Returns the schools whose records the caller may list. */
export const useRecordSchools = () => useAbilities().withRecords(useSchools().data ?? []);

/** Returns the school whose records a page shows. It is 0, for every school, only if an admin has not chosen one. */
export function useSelectedSchool() {
  const { isAdmin, onlySchoolId } = useAbilities();
  const [{ school }] = useUrlParams();
  const schools = useRecordSchools();
  if (isAdmin) return school;
  return onlySchoolId || ((schools.find(({ id }) => id === school) ?? schools[0])?.id ?? 0);
}

/** Lets a caller with several schools choose one. An admin may also choose all of them. */
export function SchoolFilter() {
  const { isAdmin, hasSeveralSchools } = useAbilities();
  const [, updateUrlParams] = useUrlParams();
  const school = useSelectedSchool();
  const options: Option<number>[] = schoolOptions(useRecordSchools());
  if (isAdmin) options.unshift([0, t('all')]);
  return (
    hasSeveralSchools && (
      <Select label={t('school')} value={school} options={options} onChange={(id) => updateUrlParams({ school: id })} />
    )
  );
}
