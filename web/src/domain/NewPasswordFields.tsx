import { useState } from 'react';
import { ApiError } from '../api/client';
import { useSignInOptions } from '../api/signInOptions';
import { t } from '../i18n';
import { joinSentences } from '../i18n/format';
import { PasswordInput, passwordIn } from '../ui/PasswordInput';

/** Returns the password in a form's NewPasswordFields. It throws if the two fields differ. */
export function newPasswordIn(form: HTMLFormElement) {
  const password = passwordIn(form, 'new_password');
  if (password !== passwordIn(form, 'repeated_password')) throw new ApiError('PASSWORDS_DIFFER', '');
  return password;
}

/** Asks for a new password twice, because a mistyped one can only be reset by someone else. */
export function NewPasswordFields() {
  const minLength = useSignInOptions().data?.min_password_length;
  const [length, setLength] = useState(0);
  const missing = (minLength ?? 0) - length;
  return (
    <>
      <PasswordInput
        label={t('password.new')}
        hint={joinSentences([
          !!minLength && t('password.rules', { count: minLength }),
          length > 0 && missing > 0 && t('password.missing', { count: missing }),
        ])}
        name="new_password"
        autoComplete="new-password"
        onChange={(event) => setLength(Array.from(event.target.value).length)}
      />
      <PasswordInput label={t('password.repeat')} name="repeated_password" autoComplete="new-password" />
    </>
  );
}
