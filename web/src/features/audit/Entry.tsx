import { Link } from 'wouter';
import { useAbilities } from '../../api/abilities';
import { useItems, useSchools } from '../../api/queries';
import { findSchoolLabel } from '../../domain/schools';
import { pageUrl } from '../../domain/urlParams';
import type { AuditEntry } from '../../generated/api';
import { t, translateName } from '../../i18n';
import { formatActor, formatReason, formatTime, gradeLabel } from '../../i18n/format';
import { FromTo } from '../../ui/Facts';
import { describeAction, describeChange, statesOneValue } from './wording';

/** Shows one change, read or export: what was done to which record, the values before and after, and who did it. */
export function Entry({ entry }: { entry: AuditEntry }) {
  const { hasSeveralSchools } = useAbilities();
  const items = useItems().data ?? [];
  const schools = useSchools().data ?? [];
  // The heading already names a token's student. A student who has left has no new values that the old school may see.
  const changes = entry.action === 'transfer_out' ? [] : entry.changes.filter(({ field }) => field !== 'student_id');
  const schoolName =
    (hasSeveralSchools || entry.subject === 'school') &&
    (findSchoolLabel(schools, entry.school_id) ?? (entry.school_name || entry.school_code));
  const grade = entry.grade > 0 && gradeLabel(entry.grade);
  const context = [entry.student_no, schoolName, entry.campaign_name, grade, entry.class_name].filter(Boolean).join(' · ');
  return (
    <li>
      <div>
        <strong>{describeAction(entry)}</strong>{' '}
        {entry.student_id > 0 &&
          (entry.student_name ? (
            <Link href={pageUrl(`/students/${entry.student_id}`, { campaign: entry.campaign_id })}>{entry.student_name}</Link>
          ) : (
            t('tokens.student', { id: String(entry.student_id) })
          ))}
        <small className="muted">{context}</small>
      </div>
      <ul className="audit-changes">
        {changes.map((change, i) => {
          const { label, before, after } = describeChange(entry, change, { items, schools });
          return (
            <li key={i}>
              {label}{' '}
              {statesOneValue(entry, change) ? (
                <strong>{change.after || !change.before ? after : before}</strong>
              ) : (
                <FromTo from={before} to={after} />
              )}
            </li>
          );
        })}
      </ul>
      <div>
        {`${formatActor(entry.actor)} · ${formatTime(entry.change_time)}`}
        <small className="muted">
          <Origin entry={entry} />
        </small>
        {entry.reason && <small className="muted">{t('audit.reason', { reason: formatReason(entry.reason) })}</small>}
      </div>
    </li>
  );
}

/** Names the job and file through which a change was made, or else the kind of write. */
function Origin({ entry: { job_id, job_kind, job_title, cause, campaign_id, school_id } }: { entry: AuditEntry }) {
  if (Number(job_id) === 0) return cause !== 'CHANGE_CAUSE_UNSPECIFIED' && t(`cause.${cause}`);
  return (
    <>
      <Link href={pageUrl('/audit', { job: job_id })}>{`${translateName('jobKind', job_kind)} #${job_id}`}</Link>
      {job_kind === 'import' && job_title && (
        <>
          {' · '}
          {campaign_id ? (
            <Link href={pageUrl('/import', { campaign: campaign_id, school: school_id, job: job_id })}>{job_title}</Link>
          ) : (
            job_title
          )}
        </>
      )}
    </>
  );
}
