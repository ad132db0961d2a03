import { Link } from 'wouter';
import type { ImportWarning, Job } from '../../generated/api';
import { findCompleteMessage, findMessage, t } from '../../i18n';
import { formatTime } from '../../i18n/format';
import { Notice } from '../../ui/states';
import { jobUrl } from './jobUrl';

/** These warnings are about a few rows. Every other warning means that the whole file may be the wrong one. */
const minorWarnings = ['NEW_CLASSES', 'LIKELY_DUPLICATES'];

const isMinor = ({ code }: ImportWarning) => minorWarnings.includes(code);

export const looksLikeWrongFile = (warnings: ImportWarning[]) => !warnings.every(isMinor);

/** Shows the warnings about a whole file, the gravest first. */
export function FileWarnings({ job, warnings }: { job: Job; warnings: ImportWarning[] }) {
  return [...warnings.filter((warning) => !isMinor(warning)), ...warnings.filter(isMinor)].map((warning) => {
    const { code, params } = warning;
    const values = { ...params, ...(params.time && { time: formatTime(params.time) }) };
    return (
      <Notice key={code} tone={isMinor(warning) ? 'warning' : 'danger'}>
        <strong>{findMessage('fileWarning', code, values) ?? warning.message}</strong>
        <p>
          {findCompleteMessage('fileAdviceWithMatch', code, values) ?? findMessage('fileAdvice', code, values)}{' '}
          {params.job_id && <Link href={jobUrl(job, params.job_id)}>{t('import.seeEarlier')}</Link>}
        </p>
      </Notice>
    );
  });
}
