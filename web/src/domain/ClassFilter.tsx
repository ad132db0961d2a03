import { useClasses } from '../api/queries';
import { t } from '../i18n';
import { classLabel } from '../i18n/format';
import { Select } from '../ui/fields';
import { classKey, parseClassKey } from './options';
import { useUrlParams } from './urlParams';

/** Lets the caller choose one of a school's classes, or all of them. It is disabled while `schoolId` is 0. */
export function ClassFilter({ campaignId, schoolId }: { campaignId: number; schoolId: number }) {
  const [{ grade, class: class_name }, updateUrlParams] = useUrlParams();
  // The class in the address filters the page even if this campaign lacks it, so it is always among the options.
  const classes = [...(useClasses(campaignId, schoolId).data ?? []), ...(grade ? [{ grade, class_name }] : [])];
  return (
    <Select
      label={t('class')}
      value={classKey(grade, class_name)}
      disabled={!schoolId}
      options={[...new Map([['', t('all')], ...classes.map((c) => [classKey(c.grade, c.class_name), classLabel(c)] as const)])]}
      onChange={(key) => updateUrlParams(parseClassKey(key))}
    />
  );
}
