import { useState } from 'react';
import { api, ApiError, unwrap } from '../api/client';
import { invalidateAllQueries, useSchools } from '../api/queries';
import { useStudentSearch } from '../api/students';
import type { Student } from '../generated/api';
import { t } from '../i18n';
import { useDebounced } from '../lib/useDebounced';
import { FormButton } from '../ui/buttons';
import type { FieldReader } from '../ui/dialogs';
import { Input } from '../ui/fields';
import { WithQuery } from '../ui/states';
import { findSchoolLabel } from './schools';

/** Returns a student's national and local numbers as one line of text, each with its label. */
export const describeNumbers = (student: Student) =>
  (['national_no', 'local_no'] as const)
    .filter((field) => student[field])
    .map((field) => `${t(`field.${field}`)} ${student[field]}`)
    .join(' · ');

/** Returns a function that gives a school's name from its id, or '' for a school that the caller cannot list. */
export function useSchoolName() {
  const schools = useSchools().data;
  return (id: number) => findSchoolLabel(schools, id) ?? '';
}

/** A button that corrects a student's name and numbers. */
export function CorrectStudent({ student, variant }: { student: Student; variant?: 'quiet' }) {
  const correct = async (field: FieldReader) => {
    if (!field('national_no') && !field('local_no')) throw new ApiError('NUMBER_REQUIRED', '');
    const valueIfChanged = (name: 'name' | 'national_no' | 'local_no') =>
      field(name) === student[name] ? undefined : field(name);
    const body = {
      name: valueIfChanged('name'),
      national_no: valueIfChanged('national_no'),
      local_no: valueIfChanged('local_no'),
      reason: field('reason'),
    };
    await unwrap(api.PATCH('/v1/students/{student_id}', { params: { path: { student_id: student.id } }, body }));
    await invalidateAllQueries();
  };
  return (
    <FormButton
      label={t(variant ? 'students.correctShort' : 'students.correct')}
      variant={variant}
      title={t('students.correct')}
      subtitle={t('students.correctNote')}
      submitLabel={t('save')}
      onSubmit={correct}
    >
      <Input label={t('field.name')} name="name" defaultValue={student.name} required={student.name !== ''} />
      <div className="field-row">
        <Input label={t('field.national_no')} name="national_no" defaultValue={student.national_no} />
        <Input label={t('field.local_no')} name="local_no" defaultValue={student.local_no} />
      </div>
      <Input label={t('optionalReason')} name="reason" maxLength={500} />
    </FormButton>
  );
}

interface PickerProps {
  /** The school to search, or 0 for every school. */
  school: number;
  initialText?: string;
  /** The id of a student to leave out. */
  except?: number;
  onPick: (student: Student) => void;
}

/** A search field, with a button for each student that it finds. */
export function StudentPicker({ school, initialText = '', except, onPick }: PickerProps) {
  const [text, setText] = useState(initialText);
  const searchText = useDebounced(text.trim());
  const search = useStudentSearch(searchText, school);
  const schoolName = useSchoolName();
  return (
    <>
      <Input
        label={t('students.search')}
        hint={school ? undefined : t('students.searchAllHint')}
        type="search"
        value={text}
        onChange={(event) => setText(event.target.value)}
      />
      {searchText && (
        <WithQuery query={search}>
          {({ students, hasMore }) => {
            const others = students.filter(({ id }) => id !== except);
            if (others.length === 0) return <p className="muted">{t('students.noMatch')}</p>;
            return (
              <ul className="picker">
                {others.map((student) => (
                  <li key={student.id}>
                    <button type="button" onClick={() => onPick(student)}>
                      <strong>{student.name}</strong>
                      <small className="muted">
                        {[describeNumbers(student), !school && schoolName(student.school_id)].filter(Boolean).join(' · ')}
                      </small>
                    </button>
                  </li>
                ))}
                {hasMore && <li className="muted help">{t('students.more')}</li>}
              </ul>
            );
          }}
        </WithQuery>
      )}
    </>
  );
}
