import { useLocation } from 'wouter';
import { api, unwrap } from '../../api/client';
import { invalidateQueries, useSchools } from '../../api/queries';
import { IssueTokenDialog } from '../../domain/IssueTokenDialog';
import { schoolOptions } from '../../domain/options';
import type { Student } from '../../generated/api';
import { t } from '../../i18n';
import { DialogButton, FormButton } from '../../ui/buttons';
import { type FieldReader } from '../../ui/dialogs';
import { Checkbox, Input, Select } from '../../ui/fields';
import { Card } from '../../ui/layout';

/** The admin's actions on a student: edit, issue a sign-in link, and erase. */
export function StudentAdmin({ student }: { student: Student }) {
  const [, navigate] = useLocation();
  const schools = useSchools().data;
  const params = { path: { student_id: student.id } };
  const update = async (field: FieldReader) => {
    const valueIfChanged = (name: 'name' | 'national_no' | 'local_no') =>
      field(name) === student[name] ? undefined : field(name);
    const school = Number(field('school'));
    const body = {
      name: valueIfChanged('name'),
      national_no: valueIfChanged('national_no'),
      local_no: valueIfChanged('local_no'),
      school_id: school === student.school_id ? undefined : school,
    };
    await unwrap(api.PATCH('/v1/students/{student_id}', { params, body }));
    await invalidateQueries('student');
  };
  const erase = async () => {
    await unwrap(api.POST('/v1/students/{student_id}:erase', { params, body: {} }));
    navigate('/operations', { replace: true });
  };
  return (
    <div className="no-print">
      <Card title={t('student.record')}>
        <div className="actions">
          <FormButton
            label={t('edit')}
            title={t('student.record')}
            subtitle={t('student.editNote')}
            submitLabel={t('save')}
            disabled={!schools}
            onSubmit={update}
          >
            <Input label={t('field.name')} name="name" defaultValue={student.name} />
            <div className="field-row">
              <Input label={t('field.national_no')} name="national_no" defaultValue={student.national_no} />
              <Input label={t('field.local_no')} name="local_no" defaultValue={student.local_no} />
            </div>
            <Select label={t('school')} name="school" defaultValue={student.school_id} options={schoolOptions(schools ?? [])} />
          </FormButton>
          <DialogButton label={t('student.link')}>
            {(close) => <IssueTokenDialog student={student} onClose={close} />}
          </DialogButton>
          <FormButton
            label={t('student.erase')}
            subtitle={`${student.name} · ${student.national_no || student.local_no}`}
            danger
            onSubmit={erase}
          >
            <p>{t('student.eraseNote')}</p>
            <Checkbox label={t('student.eraseConfirmation')} required />
          </FormButton>
        </div>
      </Card>
    </div>
  );
}
