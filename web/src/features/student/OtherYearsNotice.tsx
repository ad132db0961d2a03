import { useCaller } from '../../api/queries';
import { t } from '../../i18n';
import { Notice } from '../../ui/states';

/** Tells a student or a guardian whose access came from a school or an officer that other years are not shown. */
export function OtherYearsNotice({ studentId }: { studentId: number }) {
  const grants = useCaller().grants.filter(({ student_id }) => student_id === studentId);
  if (grants.length === 0 || grants.some(({ school_id, region }) => !school_id && !region)) return null;
  return (
    <div className="no-print">
      <Notice>{t(grants.some(({ region }) => region) ? 'student.onlyThisRegion' : 'student.onlyThisSchool')}</Notice>
    </div>
  );
}
