import { Link } from 'wouter';
import { useAbilities } from '../../api/abilities';
import { api, unwrap } from '../../api/client';
import { invalidateQueries, useCaller } from '../../api/queries';
import { useDescribeGrant } from '../../domain/grants';
import { SessionList } from '../../domain/SessionList';
import type { User } from '../../generated/api';
import { t } from '../../i18n';
import { ActionButton, DialogButton, FormButton } from '../../ui/buttons';
import { Dialog } from '../../ui/dialogs';
import { Checkbox } from '../../ui/fields';
import { Notice } from '../../ui/states';
import { NewLinkDialog } from './InvitationLink';
import { InviteDialog } from './InviteDialog';
import { describePerson } from './PersonName';

async function change(call: Promise<{ data?: unknown }>) {
  await call;
  await invalidateQueries('users', 'invitations', 'sessions');
}

/** Shows one person's roles and sessions, with every action on their account. */
export function PersonDialog({ user, onClose }: { user: User; onClose: () => void }) {
  const describeGrant = useDescribeGrant();
  const isSelf = useCaller().user?.id === user.id;
  const { mayRemoveGrant } = useAbilities();
  const removeGrant = (grant_id: string) =>
    change(api.DELETE('/v1/users/{user_id}/grants/{grant_id}', { params: { path: { user_id: user.id, grant_id } } }));
  return (
    <Dialog title={user.name || user.login} subtitle={user.name && user.login} wide onClose={onClose}>
      {user.disabled && <Notice tone="warning">{t('people.disabledNote')}</Notice>}
      <section className="stack tight">
        <h3>{t('people.grants')}</h3>
        <ul className="action-list">
          {user.grants.map((grant) => (
            <li key={grant.id}>
              <span>{describeGrant(grant)}</span>
              {!isSelf && grant.grant && mayRemoveGrant(grant.grant) && (
                <FormButton
                  label={t('people.removeGrant')}
                  variant="quiet"
                  subtitle={describePerson(user)}
                  danger
                  onSubmit={() => removeGrant(grant.id)}
                >
                  <p>{t('people.removeGrantNote', { grant: describeGrant(grant) })}</p>
                  {user.grants.length === 1 && <Notice tone="warning">{t('people.lastGrant')}</Notice>}
                </FormButton>
              )}
            </li>
          ))}
        </ul>
        <div>
          <DialogButton label={t('people.addGrant')} icon="add" disabled={user.disabled}>
            {(close) => <InviteDialog user={user} onClose={close} />}
          </DialogButton>
        </div>
      </section>
      {user.manageable ? (
        <>
          <section className="stack tight">
            <h3>{t('sessions.title')}</h3>
            <SessionList userId={user.id} />
          </section>
          <AccountActions user={user} />
        </>
      ) : (
        <p className="muted">{isSelf ? <Link href="/account">{t('people.self')}</Link> : t('people.notManageable')}</p>
      )}
    </Dialog>
  );
}

function AccountActions({ user }: { user: User }) {
  const params = { path: { user_id: user.id } };
  const subtitle = describePerson(user);
  return (
    <section className="stack tight">
      <h3>{t('people.account')}</h3>
      <div className="actions">
        <DialogButton label={t('people.reset')} disabled={user.disabled}>
          {(close) => (
            <NewLinkDialog
              title={t('people.reset')}
              subtitle={subtitle}
              create={() => unwrap(api.POST('/v1/users/{user_id}:resetPassword', { params, body: {} }))}
              onClose={close}
            >
              <p>{t('people.resetNote')}</p>
            </NewLinkDialog>
          )}
        </DialogButton>
        {user.disabled ? (
          <ActionButton
            label={t('people.enable')}
            action={() => change(api.POST('/v1/users/{user_id}:enable', { params, body: {} }))}
          />
        ) : (
          <FormButton
            label={t('people.disable')}
            subtitle={subtitle}
            danger
            onSubmit={() => change(api.POST('/v1/users/{user_id}:disable', { params, body: {} }))}
          >
            <p>{t('people.disableNote')}</p>
          </FormButton>
        )}
        <FormButton
          label={t('people.delete')}
          subtitle={subtitle}
          danger
          onSubmit={() => change(api.DELETE('/v1/users/{user_id}', { params }))}
        >
          <p>{t('people.deleteNote')}</p>
          <Checkbox label={t('people.deleteConfirmation')} required />
        </FormButton>
      </div>
    </section>
  );
}
