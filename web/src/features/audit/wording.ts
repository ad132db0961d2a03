import type { AuditChange, AuditEntry, Item } from '../../generated/api';
import { findMessage, t, translateName } from '../../i18n';
import { formatDate, formatValueWithUnit, gradeLabel, itemLabelByCode } from '../../i18n/format';

export function describeAction({ subject, action, count }: AuditEntry) {
  if (count > 1) return t('audit.studentsAdded', { count });
  return (
    findMessage('auditAction', `${subject}.${action}`) ??
    t('audit.otherAction', { subject: translateName('auditSubject', subject) })
  );
}

/** Puts a change's field and values, which the API gives as codes, in the reader's language. */
export function describeChange({ subject }: AuditEntry, change: AuditChange, items: Item[]) {
  const { field, item, before, after } = change;
  const label =
    field === 'result'
      ? itemLabelByCode(items, item)
      : (findMessage('auditField', `${subject}.${field}`) ?? translateName('auditField', field));
  return { label, before: describeValue(change, before, items), after: describeValue(change, after, items) };
}

function describeValue({ field, item: code, before, after }: AuditChange, value: string, items: Item[]) {
  const isFlag = field !== 'name' && [before, after].sort().join() === ',true';
  if (isFlag) return t(value ? 'audit.yes' : 'audit.no');
  if (!value) return t('audit.noValue');
  switch (field) {
    case 'result': {
      const item = items.find((candidate) => candidate.code === code);
      const status = findMessage('status', `RESULT_STATUS_${value.toUpperCase()}`);
      return status ?? (item ? formatValueWithUnit(item, Number(value)) : value);
    }
    case 'grade':
      return gradeLabel(Number(value));
    case 'sex':
      return findMessage('sex', `SEX_${value.toUpperCase()}`) ?? value;
    case 'role':
      return findMessage('role', `ROLE_${value.toUpperCase()}`) ?? value;
    case 'date':
    case 'school_since':
      return formatDate(value);
    case 'merged_into':
      return t('tokens.student', { id: value });
    default:
      return value;
  }
}
