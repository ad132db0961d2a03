import { tokenFromPaste } from '../api/pastedLink';
import { signIn } from '../api/session';
import { t } from '../i18n';
import { fieldReaderOf } from '../ui/dialogs';
import { Checkbox, Input } from '../ui/fields';
import { Notice } from '../ui/states';
import { Brand, LanguageButton } from './Brand';

export function SignIn({ tokenRejected }: { tokenRejected: boolean }) {
  return (
    <main className="narrow">
      <title>{`${t('signIn')} · Fitledger`}</title>
      <div className="space-between">
        <Brand />
        <LanguageButton />
      </div>
      <form
        className="card"
        onSubmit={(event) => {
          event.preventDefault();
          const field = fieldReaderOf(event.currentTarget);
          signIn(tokenFromPaste(field('token')), field('remember') !== '');
        }}
      >
        <div>
          <h1>{t('signIn')}</h1>
          <p className="muted">{t('signIn.subtitle')}</p>
        </div>
        {tokenRejected && <Notice tone="danger">{t('signIn.tokenRejected')}</Notice>}
        <Input label={t('signIn.token')} name="token" type="password" autoComplete="current-password" required autoFocus />
        <Checkbox label={t('signIn.remember')} name="remember" />
        <button className="primary">{t('signIn')}</button>
      </form>
      <p className="muted">{t('signIn.help')}</p>
    </main>
  );
}
