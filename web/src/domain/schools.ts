import type { School } from '../generated/api';
import { t } from '../i18n';

type NamedSchool = Pick<School, 'code' | 'name'> & Partial<Pick<School, 'region'>>;

const schoolsByName = new WeakMap<NamedSchool[], Map<string, NamedSchool[]>>();

function namesakesOf(name: string, schools: NamedSchool[]) {
  let byName = schoolsByName.get(schools);
  if (!byName) {
    byName = new Map();
    for (const school of schools) byName.set(school.name, [...(byName.get(school.name) ?? []), school]);
    schoolsByName.set(schools, byName);
  }
  return byName.get(name) ?? [];
}

/** Returns a school's name. If another of `schools` has that name too, it adds the code and the region. */
export function schoolLabel(school: NamedSchool | undefined, schools: NamedSchool[]) {
  if (!school) return '';
  const namesakes = namesakesOf(school.name, schools);
  if (namesakes.every(({ code }) => code === school.code)) return school.name;
  const region = school.region ?? namesakes.find(({ code }) => code === school.code)?.region;
  return `${school.name} (${[school.code, region].filter(Boolean).join(', ')})`;
}

/** Returns the label of the school with an id or a code, or undefined if it is not among `schools`. */
export function findSchoolLabel(schools: School[] | undefined, idOrCode: number | string | undefined) {
  const school = schools?.find(({ id, code }) => id === idOrCode || code === idOrCode);
  return school && schoolLabel(school, schools ?? []);
}

/** Returns the label of the school that an error's or an import's parameters name, which may be outside `schools`. */
export function otherSchoolLabel(
  { school_code: code = '', school_name: name }: Partial<Record<string, string>>,
  schools: School[] = [],
) {
  return name ? schoolLabel({ code, name }, schools) : t('takeOver.anotherSchool');
}
