import { useState } from 'react';
import { api, unwrap } from '../api/client';
import { invalidateQueries, useSchools } from '../api/queries';
import { signInLink } from '../api/session';
import type { Role, Student } from '../generated/api';
import { t } from '../i18n';
import { ActionButton } from '../ui/buttons';
import { Dialog, FormDialog, type FieldReader } from '../ui/dialogs';
import { Input, Select } from '../ui/fields';
import { regionsOf, schoolOptions } from './options';

const staffRoles: Role[] = ['ROLE_TEACHER', 'ROLE_ANALYST', 'ROLE_ADMIN'];

export function LifetimeField() {
  return <Input label={t('tokens.days')} name="days" type="number" min={1} max={5 * 365} defaultValue={180} required />;
}

export const lifetimeOf = (field: FieldReader) => `${Number(field('days')) * 24 * 60 * 60}s`;

/** Issues a token, then shows its sign-in link once. The token is for `student` if given, and otherwise for a staff member. */
export function IssueTokenDialog({ student, onClose }: { student?: Student; onClose: () => void }) {
  const schools = useSchools().data ?? [];
  const [role, setRole] = useState<Role>(student ? 'ROLE_STUDENT' : 'ROLE_TEACHER');
  const [link, setLink] = useState('');
  const issue = async (field: FieldReader) => {
    const body = {
      role,
      name: field('name'),
      school_id: Number(field('school')),
      region: field('region'),
      student_id: student?.id,
      ttl: lifetimeOf(field),
    };
    setLink(signInLink((await unwrap(api.POST('/v1/tokens', { body }))).secret));
    await invalidateQueries('tokens');
  };
  if (link) return <NewLinkDialog link={link} onClose={onClose} />;
  return (
    <FormDialog
      title={t('tokens.new')}
      subtitle={student?.name}
      submitLabel={t('create')}
      onSubmit={issue}
      keepOpen
      onClose={onClose}
    >
      {!student && (
        <>
          <Input label={t('tokens.holder')} hint={t('tokens.holderHint')} name="name" required />
          <Select
            label={t('tokens.role')}
            value={role}
            options={staffRoles.map((name) => [name, t(`role.${name}`)])}
            onChange={setRole}
          />
        </>
      )}
      {role === 'ROLE_TEACHER' && (
        <Select<string | number>
          label={t('school')}
          name="school"
          required
          options={[['', t('choose')], ...schoolOptions(schools)]}
        />
      )}
      {role === 'ROLE_ANALYST' && (
        <Select
          label={t('region')}
          name="region"
          options={[['', t('all')], ...regionsOf(schools).map((region) => [region, region] as const)]}
        />
      )}
      <LifetimeField />
    </FormDialog>
  );
}

function NewLinkDialog({ link, onClose }: { link: string; onClose: () => void }) {
  const [copied, setCopied] = useState(false);
  const copy = () => navigator.clipboard.writeText(link).then(() => setCopied(true));
  return (
    <Dialog title={t('tokens.ready')} subtitle={t('tokens.shownOnce')} onClose={onClose}>
      <Input label={t('tokens.link')} value={link} readOnly onFocus={(event) => event.target.select()} />
      <footer>
        {isSecureContext && <ActionButton label={t(copied ? 'tokens.copied' : 'tokens.copy')} variant="primary" action={copy} />}
      </footer>
    </Dialog>
  );
}
