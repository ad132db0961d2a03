import type { Grant, GrantedClass, UserGrant } from '../generated/api';
import { t } from '../i18n';
import { classLabel, formatList } from '../i18n/format';

export const grantedClassLabel = ({ grade, name }: GrantedClass) => classLabel({ grade, class_name: name });

/** A grant, with whichever names of its limits are known. */
export type NamedGrant = Partial<Omit<UserGrant, 'grant'>> & { grant?: Grant };

/** Returns a grant's role and limits on one line, such as "Teacher · No. 1 School · Grade 8 · 8A". */
export function describeGrant({ grant, school_name, student_name }: NamedGrant) {
  if (!grant) return '';
  const classes = formatList(grant.classes.map(grantedClassLabel));
  return [t(`role.${grant.role}`), student_name, grant.region, school_name, classes].filter(Boolean).join(' · ');
}
