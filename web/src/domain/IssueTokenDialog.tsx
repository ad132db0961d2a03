import { useState } from 'react';
import { api, unwrap } from '../api/client';
import { invalidateQueries, useClasses, useDefaultCampaignId, useSchools } from '../api/queries';
import { useRegions } from '../api/regions';
import type { CreateTokenRequest, Role, Student } from '../generated/api';
import { t } from '../i18n';
import { classLabel } from '../i18n/format';
import { FormDialog, type FieldReader } from '../ui/dialogs';
import { Checkbox, Input, Select } from '../ui/fields';
import { LinkDialog } from '../ui/LinkDialog';
import {
  LifetimeField,
  lifetimeOf,
  LinkLimitNotice,
  LinkRoleSelect,
  LocalAddressNotice,
  RevokeExistingField,
  useSignInLink,
  type LinkRole,
} from './links';
import { classKey, schoolOptions } from './options';
import { regionOptions } from './regions';

const staffRoles: Role[] = ['ROLE_TEACHER', 'ROLE_SCHOOL_ADMIN', 'ROLE_OFFICER', 'ROLE_ANALYST', 'ROLE_ADMIN'];

interface FormProps {
  issue: (body: CreateTokenRequest) => Promise<void>;
  onClose: () => void;
}

/** Issues a token, then shows its sign-in link once. The token is for `student` if given, and otherwise for a staff member. */
export function IssueTokenDialog({ student, onClose }: { student?: Student; onClose: () => void }) {
  const signInLink = useSignInLink();
  const [link, setLink] = useState('');
  const issue = async (body: CreateTokenRequest) => {
    setLink(signInLink((await unwrap(api.POST('/v1/tokens', { body }))).secret));
    await invalidateQueries('tokens');
  };
  if (link)
    return (
      <LinkDialog
        title={t('tokens.ready')}
        subtitle={t('tokens.shownOnce')}
        label={t('tokens.link')}
        link={link}
        onClose={onClose}
      >
        <LocalAddressNotice />
      </LinkDialog>
    );
  return student ? <StudentLinkForm {...{ student, issue, onClose }} /> : <StaffTokenForm {...{ issue, onClose }} />;
}

function StudentLinkForm({ student, issue, onClose }: FormProps & { student: Student }) {
  const [role, setRole] = useState<LinkRole>('ROLE_STUDENT');
  const selection = { role, student_id: student.id };
  return (
    <FormDialog
      title={t('tokens.new')}
      subtitle={student.name}
      submitLabel={t('create')}
      onSubmit={(field) => issue({ ...selection, ttl: lifetimeOf(field), revoke_existing: !!field('revoke_existing') })}
      keepOpen
      onClose={onClose}
    >
      <LinkLimitNotice />
      <LinkRoleSelect value={role} onChange={setRole} />
      <LifetimeField />
      <RevokeExistingField selection={selection} />
    </FormDialog>
  );
}

function StaffTokenForm({ issue, onClose }: FormProps) {
  const schools = useSchools().data ?? [];
  const regions = useRegions().data ?? [];
  const [role, setRole] = useState<Role>('ROLE_TEACHER');
  const [school, setSchool] = useState<number | ''>('');
  const needsSchool = role === 'ROLE_TEACHER' || role === 'ROLE_SCHOOL_ADMIN';
  const classes = useClasses(useDefaultCampaignId(), role === 'ROLE_TEACHER' ? Number(school) : 0).data ?? [];
  const fieldOf = ({ grade, class_name }: (typeof classes)[number]) => `class ${school} ${classKey(grade, class_name)}`;
  const submit = (field: FieldReader) =>
    issue({
      role,
      name: field('name'),
      school_id: Number(field('school')),
      region: field('region'),
      classes: classes.filter((option) => field(fieldOf(option))).map(({ grade, class_name: name }) => ({ grade, name })),
      ttl: lifetimeOf(field),
    });
  return (
    <FormDialog title={t('tokens.new')} submitLabel={t('create')} onSubmit={submit} keepOpen onClose={onClose}>
      <Input label={t('tokens.holder')} hint={t('tokens.holderHint')} name="name" required />
      <Select
        label={t('tokens.role')}
        value={role}
        options={staffRoles.map((name) => [name, t(`role.${name}`)])}
        onChange={setRole}
      />
      {needsSchool && (
        <Select<number | ''>
          label={t('school')}
          name="school"
          required
          value={school}
          options={[['', t('choose')], ...schoolOptions(schools)]}
          onChange={setSchool}
        />
      )}
      {classes.length > 0 && (
        <details>
          <summary>{t('tokens.onlyClasses')}</summary>
          {classes.map((option) => (
            <Checkbox key={fieldOf(option)} name={fieldOf(option)} label={classLabel(option)} />
          ))}
        </details>
      )}
      {(role === 'ROLE_ANALYST' || role === 'ROLE_OFFICER') && (
        <Select
          label={t('region')}
          name="region"
          required={role === 'ROLE_OFFICER'}
          options={[['', t(role === 'ROLE_OFFICER' ? 'choose' : 'all')], ...regionOptions(regions)]}
        />
      )}
      <LifetimeField />
    </FormDialog>
  );
}
