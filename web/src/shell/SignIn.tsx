import { signIn, tokenIn } from '../api/session';
import { t } from '../i18n';
import { fieldsOf } from '../ui/dialogs';
import { Check, Input } from '../ui/fields';
import { Notice } from '../ui/states';
import { Brand, LanguageButton } from './Brand';

export function SignIn({ refused }: { refused: boolean }) {
  return (
    <main className="alone">
      <title>{`${t('signIn')} · Fitledger`}</title>
      <div className="between">
        <Brand />
        <LanguageButton />
      </div>
      <form
        className="card"
        onSubmit={(event) => {
          event.preventDefault();
          const field = fieldsOf(event.currentTarget);
          signIn(tokenIn(field('token')), field('remember') !== '');
        }}
      >
        <div>
          <h1>{t('signIn')}</h1>
          <p className="muted">{t('signIn.lead')}</p>
        </div>
        {refused && <Notice tone="danger">{t('signIn.refused')}</Notice>}
        <Input label={t('signIn.token')} name="token" type="password" autoComplete="current-password" required autoFocus />
        <Check label={t('signIn.remember')} name="remember" />
        <button className="primary">{t('signIn')}</button>
      </form>
      <p className="muted">{t('signIn.help')}</p>
    </main>
  );
}
