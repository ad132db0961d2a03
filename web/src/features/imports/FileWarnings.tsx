import { Link } from 'wouter';
import { useSchools } from '../../api/queries';
import { findSchoolLabel } from '../../domain/schools';
import type { ImportWarning, Job } from '../../generated/api';
import { findCompleteMessage, findMessage, t } from '../../i18n';
import { formatTime } from '../../i18n/format';
import { Notice } from '../../ui/states';
import { jobUrl } from './jobUrl';

/** These warnings are about a few rows. Every other warning means that the whole file may be the wrong one. */
const minorWarnings = [
  'NEW_CLASSES',
  'LIKELY_DUPLICATES',
  'RENUMBER_NEEDED',
  'CLASS_NOT_WHOLE',
  'ROSTER_NOT_WHOLE',
  'LEAVERS_WITH_RESULTS',
];

export const isMinor = ({ code }: ImportWarning) => minorWarnings.includes(code);

export const looksLikeWrongFile = (warnings: ImportWarning[]) => !warnings.every(isMinor);

const valuesOf = ({ params }: ImportWarning) => ({ ...params, ...(params.time && { time: formatTime(params.time) }) });

export const describeWarning = (warning: ImportWarning) =>
  findMessage('fileWarning', warning.code, valuesOf(warning)) ?? warning.message;

/** A district's file may have warnings for each school. The list of its schools has them all. */
const maxShown = 7;

/** Shows the warnings about a whole file, the gravest first. */
export function FileWarnings({ job, warnings }: { job: Job; warnings: ImportWarning[] }) {
  const schools = useSchools().data;
  const sorted = [...warnings.filter((warning) => !isMinor(warning)), ...warnings.filter(isMinor)];
  return sorted.slice(0, maxShown).map((warning) => {
    const { code, params, school_code } = warning;
    const values = valuesOf(warning);
    const school = findSchoolLabel(schools, school_code) ?? school_code;
    return (
      <Notice key={`${school_code}/${code}`} tone={isMinor(warning) ? 'warning' : 'danger'}>
        <strong>{[school, describeWarning(warning)].filter(Boolean).join(' · ')}</strong>
        <p>
          {findCompleteMessage('fileAdviceWithMatch', code, values) ?? findMessage('fileAdvice', code, values)}{' '}
          {params.job_id && <Link href={jobUrl(job, params.job_id)}>{t('import.seeEarlier')}</Link>}
        </p>
      </Notice>
    );
  });
}
