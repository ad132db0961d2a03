import { useId, useState, type ComponentProps } from 'react';
import { t } from '../i18n';

/** Returns a password field's text as it was typed. Spaces at its ends are part of the password. */
export const passwordIn = (form: HTMLFormElement, name: string) => (form.elements.namedItem(name) as HTMLInputElement).value;

/** A required password field, with a button that shows its text. */
export function PasswordInput({ label, hint, ...input }: { label: string; hint?: string } & ComponentProps<'input'>) {
  const id = useId();
  const [isShown, setIsShown] = useState(false);
  return (
    <div className="field password">
      <label htmlFor={id}>{label}</label>
      <input
        id={id}
        type={isShown ? 'text' : 'password'}
        autoCapitalize="none"
        spellCheck={false}
        required
        aria-describedby={hint && `${id}-hint`}
        {...input}
      />
      <button type="button" className="quiet" aria-controls={id} onClick={() => setIsShown(!isShown)}>
        {t(isShown ? 'password.hide' : 'password.show')}
      </button>
      {hint && <small id={`${id}-hint`}>{hint}</small>}
    </div>
  );
}
