import type { GraduationRecord, StageYear } from '../generated/api';
import { t } from '../i18n';
import { bandLabel, dash, formatList, formatNumber } from '../i18n/format';
import { Badge } from '../ui/layout';
import { BandBadge } from './BandBadge';

/** The fields that a graduation record and a student's history share. */
export type Standing = Pick<GraduationRecord, 'graduation' | 'stage'>;

export const academicYearLabel = (year: number) => `${year}–${String(year + 1).slice(2)}`;

/** Lists the academic years that have one of the statuses. */
export const yearsLabel = ({ stage }: Standing, ...statuses: StageYear['status'][]) =>
  formatList(
    (stage?.years ?? []).filter(({ status }) => statuses.includes(status)).map((year) => academicYearLabel(year.academic_year)),
  );

export const missingYearsLabel = (standing: Standing) =>
  yearsLabel(standing, 'STAGE_YEAR_STATUS_DEFERRED', 'STAGE_YEAR_STATUS_MISSING');

export const statusLabel = ({ stage }: Standing) => t(`graduationStatus.${stage?.status ?? 'GRADUATION_STATUS_NO_SCORE'}`);

/** Returns a year's total, or else what the year gives the score. */
export const yearOutcome = ({ total, status }: Pick<StageYear, 'total' | 'status'>) =>
  total === undefined ? t(`yearStatus.${status}`) : formatNumber(total);

export const yearSchool = ({ hidden, school_name }: Pick<StageYear, 'hidden' | 'school_name'>) =>
  hidden ? t('graduation.elsewhere') : school_name;

/** Shows the score with its band, and the mark of a score under 50. A student who is exempt at the end has no band. */
export function GraduationScore({ graduation, stage }: Standing) {
  return (
    <span className="graduation-score">
      <strong>{graduation ? formatNumber(graduation.score) : dash}</strong>
      {stage?.status === 'GRADUATION_STATUS_EXEMPT' ? (
        <Badge tone="info">{t('yearStatus.STAGE_YEAR_STATUS_EXEMPT')}</Badge>
      ) : (
        graduation && <BandBadge label={bandLabel(graduation)} level={graduation.level} />
      )}
      {graduation?.below_minimum && (
        <Badge tone="danger">{t(graduation.withholds_diploma ? 'graduation.withholdsDiploma' : 'graduation.under50')}</Badge>
      )}
    </span>
  );
}

/** Shows the score with its status and its missing years. */
export function GraduationSummary(standing: Standing) {
  const years = missingYearsLabel(standing);
  return (
    <p className="graduation-score">
      <GraduationScore {...standing} />
      <span>{[statusLabel(standing), years && t('graduation.missing', { years })].filter(Boolean).join(' · ')}</span>
    </p>
  );
}
