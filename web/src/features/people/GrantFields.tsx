import { limitOfRole, useAbilities } from '../../api/abilities';
import { useSchools } from '../../api/queries';
import { useRegions } from '../../api/regions';
import { schoolOptions } from '../../domain/options';
import { regionOptions } from '../../domain/regions';
import { describeNumbers, StudentPicker } from '../../domain/students';
import type { GrantedClass, Student } from '../../generated/api';
import { t } from '../../i18n';
import { Radio, Select } from '../../ui/fields';
import { ErrorNotice } from '../../ui/states';
import { ClassChoice } from './ClassChoice';

/** The part of a grant that the form's fields "region" and "school" do not hold. */
export interface GrantDraft {
  role: keyof typeof limitOfRole | '';
  school: number;
  /** Undefined unless the grant is limited to classes. */
  classes?: GrantedClass[];
  /** Null while a role that needs a student has none. */
  student?: Student | null;
}

export const emptyGrantDraft: GrantDraft = { role: '', school: 0 };

interface Props {
  draft: GrantDraft;
  onChange: (draft: GrantDraft) => void;
}

/** Returns the schools whose people the caller manages. */
export function useManagedSchools() {
  const { mayManagePeopleOf } = useAbilities();
  return useSchools().data?.filter(({ id }) => mayManagePeopleOf(id)) ?? [];
}

/** Asks for a role and for the limits that it takes. It offers only what the caller may grant. */
export function GrantFields({ draft, onChange }: Props) {
  const { grantableRoles } = useAbilities();
  const schools = useManagedSchools();
  const school = (schools.length === 1 && schools[0]?.id) || draft.school;
  const limit = draft.role && limitOfRole[draft.role];
  const draftFor = (role: GrantDraft['role'], schoolId: number): GrantDraft => ({
    role,
    school: schoolId,
    student: role && limitOfRole[role] === 'student' ? null : undefined,
  });
  return (
    <>
      <Select<GrantDraft['role']>
        label={t('tokens.role')}
        hint={draft.role ? t(`roleHint.${draft.role}`) : undefined}
        required
        value={draft.role}
        options={[['', t('choose')], ...grantableRoles.map((role) => [role, t(`role.${role}`)] as const)]}
        onChange={(role) => onChange(draftFor(role, draft.school))}
      />
      {(limit === 'region' || limit === 'optionalRegion') && <RegionField key={limit} isOptional={limit === 'optionalRegion'} />}
      {(limit === 'school' || limit === 'classes' || limit === 'student') && (
        <Select<string | number>
          label={t('school')}
          hint={schools.length === 0 ? t('invite.noSchools') : undefined}
          name="school"
          required
          value={school || ''}
          options={[...(schools.length === 1 ? [] : [['', t('choose')] as const]), ...schoolOptions(schools)]}
          onChange={(id) => onChange({ ...draftFor(draft.role, Number(id)), classes: draft.classes && [] })}
        />
      )}
      {limit === 'classes' && school > 0 && (
        <>
          <fieldset>
            <legend>{t('invite.reach')}</legend>
            <Radio
              label={t('invite.wholeSchool')}
              name="reach"
              checked={!draft.classes}
              onChange={() => onChange({ ...draft, classes: undefined })}
            />
            <Radio
              label={t('invite.someClasses')}
              name="reach"
              checked={!!draft.classes}
              onChange={() => onChange({ ...draft, classes: [] })}
            />
          </fieldset>
          {draft.classes && (
            <ClassChoice school={school} chosen={draft.classes} onChange={(classes) => onChange({ ...draft, classes })} />
          )}
        </>
      )}
      {limit === 'student' && school > 0 && <StudentField school={school} draft={draft} onChange={onChange} />}
    </>
  );
}

function RegionField({ isOptional }: { isOptional: boolean }) {
  const { mayManageRegion } = useAbilities();
  const regions = useRegions();
  const options = regionOptions(regions.data?.filter(({ path }) => mayManageRegion(path)) ?? []);
  const allowsAll = isOptional && mayManageRegion([]);
  return (
    <>
      <Select
        label={t('region')}
        hint={t(regions.data?.length === 0 ? 'invite.noRegions' : 'invite.regionHint')}
        name="region"
        required={!allowsAll}
        options={[['', t(allowsAll ? 'all' : 'choose')], ...options]}
      />
      <ErrorNotice error={regions.error} retry={regions.refetch} />
    </>
  );
}

function StudentField({ school, draft, onChange }: Props & { school: number }) {
  const { isAdmin } = useAbilities();
  if (!draft.student) return <StudentPicker school={school} onPick={(student) => onChange({ ...draft, student })} />;
  return (
    <>
      <div className="space-between" role="group" aria-label={t('student')}>
        <span className="two-lines wrap">
          <strong>{draft.student.name}</strong>
          <small className="muted">{describeNumbers(draft.student)}</small>
        </span>
        <button type="button" className="quiet" onClick={() => onChange({ ...draft, student: null })}>
          {t('invite.otherStudent')}
        </button>
      </div>
      {!isAdmin && <p className="muted help">{t('invite.studentLimit')}</p>}
    </>
  );
}
