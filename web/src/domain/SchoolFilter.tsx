import { useCaller, useSchools } from '../api/queries';
import { t } from '../i18n';
import { Select } from '../ui/fields';
import { schoolOptions } from './options';
import { useUrlParams } from './urlParams';

/** Returns a teacher's own school, or the school in the URL. It is 0 if an admin has not chosen one. */
export function useSelectedSchool() {
  const [urlParams] = useUrlParams();
  return useCaller().school?.id ?? urlParams.school;
}

/** Lets an admin choose one school or all of them. A teacher has only one, and sees nothing. */
export function SchoolFilter() {
  const isAdmin = useCaller().role === 'ROLE_ADMIN';
  const [{ school }, updateUrlParams] = useUrlParams();
  const schools = useSchools().data ?? [];
  return (
    isAdmin && (
      <Select
        label={t('school')}
        value={school}
        options={[[0, t('all')], ...schoolOptions(schools)]}
        onChange={(id) => updateUrlParams({ school: id })}
      />
    )
  );
}
