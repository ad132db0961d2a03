import { useQuery } from '@tanstack/react-query';
import { useAbilities } from '../../api/abilities';
import { api, unwrap } from '../../api/client';
import { consistencyToken } from '../../api/consistency';
import { BandBadge, levelClass } from '../../domain/BandBadge';
import { describeFirstResult } from '../../domain/ResultNote';
import { resultOf } from '../../domain/scorecard';
import { useUrlParams } from '../../domain/urlParams';
import { WithStandard } from '../../domain/WithCampaign';
import type { Scorecard, Standard, Student, StudentHistory, StudentHistoryEntry } from '../../generated/api';
import { t } from '../../i18n';
import { bandLabel, bandLabelAmong, classLabel, formatDate, formatNumber, formatSigned, totalItemCode } from '../../i18n/format';
import { Icon } from '../../ui/Icon';
import { Card, Page } from '../../ui/layout';
import { EmptyState, Notice, WithQuery } from '../../ui/states';
import { Averages } from './Averages';
import { GraduationCard, StudentRegistrationCard } from './Graduation';
import { Items } from './Items';
import { OtherYearsNotice } from './OtherYearsNotice';
import { Progress } from './Progress';
import { StudentRecord } from './StudentRecord';

/** A student's report card. `id` is the student's id, or "me" for the signed-in student. */
export function StudentPage({ id }: { id: string }) {
  const path = { student_id: id };
  const query = useQuery({
    queryKey: ['student', id],
    queryFn: async () => {
      const [student, history] = await Promise.all([
        unwrap(api.GET('/v1/students/{student_id}', { params: { path } })),
        unwrap(
          api.GET('/v1/students/{student_id}/history', { params: { path, query: { consistency_token: consistencyToken() } } }),
        ),
      ]);
      return { student, history };
    },
  });
  return (
    <div className="stack report-card">
      <WithQuery query={query}>{(data) => <ReportCard {...data} />}</WithQuery>
    </div>
  );
}

export type HistoryEntry = StudentHistoryEntry & { scorecard: Scorecard };

function ReportCard({ student, history }: { student: Student; history: StudentHistory }) {
  const { hasWholeSchool, childIds, mayListRecords } = useAbilities();
  // A teacher's own child may be at another school.
  const isStaff = hasWholeSchool(student.school_id) || (student.left_school && !childIds.includes(student.id) && mayListRecords);
  const [urlParams] = useUrlParams();
  const entries = history.entries.filter((entry): entry is HistoryEntry => !!entry.scorecard);
  const entry = entries.find(({ scorecard }) => scorecard.campaign_id === urlParams.campaign) ?? entries[0];
  const placement = entry?.scorecard.placement;
  if (entry && urlParams.tab === 'card') return <StudentRegistrationCard scorecard={entry.scorecard} />;
  return (
    <Page
      title={student.name || t('student')}
      tabTitle={t('student.reportCard')}
      subtitle={[
        entry?.school_name ?? student.school_name,
        placement && classLabel(placement),
        student.national_no || student.local_no,
      ]
        .filter(Boolean)
        .join(' · ')}
      actions={
        entry && (
          <button type="button" onClick={() => print()}>
            <Icon name="print" />
            {t('print')}
          </button>
        )
      }
    >
      <OtherYearsNotice studentId={student.id} />
      {student.left_school && isStaff && (
        <div className="no-print">
          <Notice>{t('student.leftSchool')}</Notice>
        </div>
      )}
      {entry ? (
        <WithStandard name={entry.scorecard.standard}>
          {(standard) => (
            <>
              <Total entry={entry} standard={standard} />
              <Items entry={entry} standard={standard} nextSteps={entry === entries[0] ? history.next_steps : undefined} />
              <Averages scorecard={entry.scorecard} standard={standard} />
              <Progress entries={entries} selectedEntry={entry} standard={standard} />
              <p className="muted help">{t('student.scoredBy', { standard: standard.title || standard.ref })}</p>
            </>
          )}
        </WithStandard>
      ) : (
        <Card>
          <EmptyState title={t('student.none')}>{t('student.noneHint')}</EmptyState>
        </Card>
      )}
      <GraduationCard history={history} />
      {isStaff && <StudentRecord student={student} scorecards={entries.map(({ scorecard }) => scorecard)} />}
    </Page>
  );
}

function Total({ entry: { campaign_name, scorecard, changes }, standard }: { entry: HistoryEntry; standard: Standard }) {
  const total = resultOf(scorecard, totalItemCode);
  const score = total?.score;
  const change = changes.find(({ item }) => item === totalItemCode)?.score_change;
  const nextBand = score === undefined ? undefined : standard.bands.findLast(({ min_score }) => min_score > score);
  return (
    <section className="card total-summary" aria-label={t('total')}>
      <div className={`score-ring ${total ? levelClass(total.level) : ''}`}>
        <svg viewBox="0 0 40 40" aria-hidden="true">
          <circle cx="20" cy="20" r="18" />
          {!!score && <circle cx="20" cy="20" r="18" pathLength="100" strokeDasharray={`${score} 100`} />}
        </svg>
        <strong>{formatNumber(score)}</strong>
        <small>{t('total')}</small>
      </div>
      <div>
        <h2>
          {campaign_name} {total && <BandBadge label={bandLabel(total)} level={total.level} />}
        </h2>
        <p className="muted">{formatDate(scorecard.campaign_date)}</p>
        {scorecard.completion === 'COMPLETION_INCOMPLETE' && (
          <p>{t('student.incomplete', { count: scorecard.lacking_items.length })}</p>
        )}
        {scorecard.completion === 'COMPLETION_EXEMPT' && <p>{t('student.exempt')}</p>}
        {scorecard.completion === 'COMPLETION_DEFERRED' && <p>{t('student.deferred')}</p>}
        {total?.retake && <p>{describeFirstResult(total)}</p>}
        {!!change && <p>{t('student.totalChange', { change: formatSigned(change, 2) })}</p>}
        {nextBand && score !== undefined && (
          <p>
            {t('student.toNextBand', {
              points: formatNumber(nextBand.min_score - score),
              band: bandLabelAmong(standard.band_names, nextBand.name),
            })}
          </p>
        )}
      </div>
    </section>
  );
}
