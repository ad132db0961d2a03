import type { School, Sex, Standard } from '../generated/api';
import { t } from '../i18n';
import { gradeLabel } from '../i18n/format';
import { unique } from '../lib/unique';
import type { Option } from '../ui/fields';
import { schoolLabel } from './schools';

export const gradeOptions = (standard: Standard) =>
  unique(standard.cohorts.map(({ grade }) => grade)).map((grade): Option<number> => [grade, gradeLabel(grade)]);

export const sexOptions = () => (['SEX_MALE', 'SEX_FEMALE'] as const).map((sex): Option<Sex> => [sex, t(`sex.${sex}`)]);

export const schoolOptions = (schools: School[]) =>
  schools.map((school): Option<number> => [school.id, schoolLabel(school, schools)]);

/** Returns a class's value in a `<select>`. It includes the grade, because different grades use the same class names. */
export const classKey = (grade: number, name: string) => (grade || name ? `${grade}/${name}` : '');

export function parseClassKey(key: string) {
  const [grade, ...name] = key.split('/');
  return { grade: Number(grade), class: name.join('/') };
}
