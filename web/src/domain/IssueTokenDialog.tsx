import { useState } from 'react';
import { answer, api } from '../api/client';
import { refetch, useSchools } from '../api/queries';
import { signInLink } from '../api/session';
import type { Role, Student } from '../generated/api';
import { t } from '../i18n';
import { ActionButton, Dialog, FormDialog, type Fields } from '../ui/dialogs';
import { Input, Select } from '../ui/fields';
import { regionsOf, schoolOptions } from './options';

const staffRoles: Role[] = ['ROLE_TEACHER', 'ROLE_ANALYST', 'ROLE_ADMIN'];

export function LifeField() {
  return <Input label={t('tokens.days')} name="days" type="number" min={1} max={5 * 365} defaultValue={180} required />;
}

export const lifeOf = (field: Fields) => `${Number(field('days')) * 24 * 60 * 60}s`;

/** Issues a token to the student or, without one, to a member of staff. It then shows the link, once. */
export function IssueToken({ student, onClose }: { student?: Student; onClose: () => void }) {
  const schools = useSchools().data ?? [];
  const [role, setRole] = useState<Role>(student ? 'ROLE_STUDENT' : 'ROLE_TEACHER');
  const [link, setLink] = useState('');
  const issue = async (field: Fields) => {
    const body = {
      role,
      name: field('name'),
      school_id: Number(field('school')),
      region: field('region'),
      student_id: student?.id,
      ttl: lifeOf(field),
    };
    setLink(signInLink((await answer(api.POST('/v1/tokens', { body }))).secret));
    await refetch('tokens');
  };
  if (link) return <NewLink link={link} onClose={onClose} />;
  return (
    <FormDialog
      title={t('tokens.new')}
      lead={student?.name}
      submit={t('create')}
      onSubmit={issue}
      onDone={() => undefined}
      onClose={onClose}
    >
      {!student && (
        <>
          <Input label={t('tokens.holder')} hint={t('tokens.holderHint')} name="name" required />
          <Select
            label={t('tokens.role')}
            value={role}
            options={staffRoles.map((each) => [each, t(`role.${each}`)])}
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
      <LifeField />
    </FormDialog>
  );
}

function NewLink({ link, onClose }: { link: string; onClose: () => void }) {
  const [copied, setCopied] = useState(false);
  const copy = () => navigator.clipboard.writeText(link).then(() => setCopied(true));
  return (
    <Dialog title={t('tokens.ready')} lead={t('tokens.once')} onClose={onClose}>
      <Input label={t('tokens.link')} value={link} readOnly onFocus={(event) => event.target.select()} />
      <footer>
        {isSecureContext && <ActionButton label={t(copied ? 'tokens.copied' : 'tokens.copy')} look="primary" action={copy} />}
      </footer>
    </Dialog>
  );
}
