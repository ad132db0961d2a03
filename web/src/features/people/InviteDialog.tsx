import { useState } from 'react';
import { api, ApiError, unwrap } from '../../api/client';
import type { User } from '../../generated/api';
import { t } from '../../i18n';
import type { FieldReader } from '../../ui/dialogs';
import { Input } from '../../ui/fields';
import { emptyGrantDraft, GrantFields } from './GrantFields';
import { NewLinkDialog } from './InvitationLink';
import { describePerson } from './PersonName';

interface Props {
  /** The account that gets another role. Without it, the form asks for a login. */
  user?: User;
  onInvited?: () => void;
  onClose: () => void;
}

export function InviteDialog({ user, onInvited, onClose }: Props) {
  const [draft, setDraft] = useState(emptyGrantDraft);
  const invite = async (field: FieldReader) => {
    const { role, student, classes } = draft;
    // A grant with no classes would give the whole school.
    if (classes?.length === 0) throw new ApiError('CLASS_NOT_CHOSEN', '');
    if (student === null) throw new ApiError('STUDENT_NOT_CHOSEN', '');
    const grant = {
      role: role || ('ROLE_UNSPECIFIED' as const),
      region: field('region'),
      school_id: student ? 0 : Number(field('school')),
      classes: classes ?? [],
      student_id: student?.id ?? 0,
    };
    const body = { login: user?.login ?? field('login'), name: user?.name ?? field('name'), grant };
    const invitation = await unwrap(api.POST('/v1/invitations', { body }));
    onInvited?.();
    return invitation;
  };
  return (
    <NewLinkDialog
      title={t(user ? 'people.addGrant' : 'invite.title')}
      subtitle={user ? describePerson(user) : t('invite.note')}
      create={invite}
      onClose={onClose}
    >
      {user ? (
        <p>{t('people.addGrantNote')}</p>
      ) : (
        <>
          <Input label={t('people.name')} name="name" maxLength={100} required />
          <Input
            label={t('signIn.login')}
            hint={t('invite.loginHint')}
            name="login"
            maxLength={100}
            autoCapitalize="none"
            spellCheck={false}
            required
          />
        </>
      )}
      <GrantFields draft={draft} onChange={setDraft} />
    </NewLinkDialog>
  );
}
