import { useLocation } from 'wouter';
import { answer, api } from '../../api/client';
import { refetch, useSchools } from '../../api/queries';
import { IssueToken } from '../../domain/IssueTokenDialog';
import { schoolOptions } from '../../domain/options';
import type { Student } from '../../generated/api';
import { t } from '../../i18n';
import { FormButton, Opener, type Fields } from '../../ui/dialogs';
import { Check, Input, Select } from '../../ui/fields';
import { Card } from '../../ui/layout';

/** What only an admin may do to a student. */
export function StudentAdmin({ student }: { student: Student }) {
  const [, navigate] = useLocation();
  const schools = useSchools().data;
  const params = { path: { student_id: student.id } };
  const update = async (field: Fields) => {
    const changed = (name: 'name' | 'national_no' | 'local_no') => (field(name) === student[name] ? undefined : field(name));
    const school = Number(field('school'));
    const body = {
      name: changed('name'),
      national_no: changed('national_no'),
      local_no: changed('local_no'),
      school_id: school === student.school_id ? undefined : school,
    };
    await answer(api.PATCH('/v1/students/{student_id}', { params, body }));
    await refetch('student');
  };
  const erase = async () => {
    await answer(api.POST('/v1/students/{student_id}:erase', { params, body: {} }));
    navigate('/operations', { replace: true });
  };
  return (
    <div className="no-print">
      <Card title={t('student.record')}>
        <div className="actions">
          <FormButton
            label={t('edit')}
            title={t('student.record')}
            lead={t('student.editNote')}
            submit={t('save')}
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
          <Opener label={t('student.link')}>{(close) => <IssueToken student={student} onClose={close} />}</Opener>
          <FormButton
            label={t('student.erase')}
            lead={`${student.name} · ${student.national_no || student.local_no}`}
            danger
            onSubmit={erase}
          >
            <p>{t('student.eraseNote')}</p>
            <Check label={t('student.eraseSure')} required />
          </FormButton>
        </div>
      </Card>
    </div>
  );
}
