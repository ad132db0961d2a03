import { useMutation } from '@tanstack/react-query';
import { useEffect, useId, useRef, useState, type ReactNode } from 'react';
import { createPortal } from 'react-dom';
import { t } from '../i18n';
import { Icon, type IconName } from './Icon';
import { Failure } from './states';

interface DialogProps {
  title: string;
  lead?: string;
  wide?: boolean;
  onClose: () => void;
  children?: ReactNode;
}

/** A modal dialog, open for as long as it is drawn. The focus then goes back to where it was. */
export function Dialog({ title, lead, wide, onClose, children }: DialogProps) {
  const ref = useRef<HTMLDialogElement>(null);
  const id = useId();
  useEffect(() => {
    const opener = document.activeElement;
    ref.current?.showModal();
    return () => {
      if (opener instanceof HTMLElement) opener.focus();
    };
  }, []);
  // Outside the page, it takes on no table's styles and lies inside no other form.
  return createPortal(
    <dialog
      ref={ref}
      className={wide ? 'wide' : undefined}
      aria-labelledby={id}
      onClose={(event) => event.target === event.currentTarget && onClose()}
    >
      <header>
        <h2 id={id}>{title}</h2>
        {lead && <p className="muted">{lead}</p>}
      </header>
      {children}
      <button type="button" className="quiet close" aria-label={t('close')} onClick={onClose}>
        <Icon name="close" />
      </button>
    </dialog>,
    document.body,
  );
}

/** Returns the trimmed text of a form's field, or '' if it has none. */
export type Fields = (name: string) => string;

export function fieldsOf(form: HTMLFormElement): Fields {
  const data = new FormData(form);
  return (name) => {
    const value = data.get(name);
    return typeof value === 'string' ? value.trim() : '';
  };
}

export interface FormProps extends DialogProps {
  submit: string;
  cancel?: string;
  danger?: boolean;
  /** The dialog closes once this succeeds, and shows the error if it fails. */
  onSubmit: (field: Fields) => Promise<unknown>;
  /** Called after a success, in place of onClose. */
  onDone?: () => void;
  /** A further button, set apart from the others. */
  aside?: ReactNode;
}

export function FormDialog({ submit, cancel, danger, onSubmit, onDone, aside, children, ...dialog }: FormProps) {
  // useMutation passes arguments of its own, which a handler would take for its optional ones.
  const saving = useMutation({ mutationFn: (field: Fields) => onSubmit(field) });
  return (
    <Dialog {...dialog}>
      <form
        onSubmit={(event) => {
          event.preventDefault();
          event.stopPropagation(); // React would pass it on to the form that opened this one
          if (!saving.isPending) saving.mutate(fieldsOf(event.currentTarget), { onSuccess: onDone ?? dialog.onClose });
        }}
      >
        {children}
        <Failure error={saving.error} />
        <footer>
          {aside && <span className="aside">{aside}</span>}
          <button type="button" onClick={dialog.onClose}>
            {cancel ?? t('cancel')}
          </button>
          <button className={danger ? 'danger' : 'primary'} aria-busy={saving.isPending}>
            {submit}
          </button>
        </footer>
      </form>
    </Dialog>
  );
}

interface Look {
  label: string;
  icon?: IconName;
  /** `bare` is quiet, and shows the icon alone. */
  look?: 'primary' | 'quiet' | 'bare';
  disabled?: boolean;
}

function Button({ label, icon, look, disabled, busy, onClick }: Look & { busy?: boolean; onClick: () => unknown }) {
  const bare = look === 'bare';
  return (
    <button
      type="button"
      className={bare ? 'quiet' : look}
      title={bare ? label : undefined}
      disabled={disabled}
      aria-busy={busy}
      onClick={onClick}
    >
      {icon && <Icon name={icon} />}
      {!bare && label}
    </button>
  );
}

/** A button that opens a dialog. */
export function Opener({ label, icon, look, disabled, children }: Look & { children: (close: () => void) => ReactNode }) {
  const [open, setOpen] = useState(false);
  return (
    <>
      <Button {...{ label, icon, look, disabled }} onClick={() => setOpen(true)} />
      {open && children(() => setOpen(false))}
    </>
  );
}

/** A button that opens a form, or a confirmation. Its label serves as the title and on the submit button, unless they are given. */
export function FormButton({ label, icon, look, disabled, ...form }: Look & Partial<FormProps> & Pick<FormProps, 'onSubmit'>) {
  return (
    <Opener {...{ label, icon, look, disabled }}>
      {(close) => <FormDialog title={label} submit={label} {...form} onClose={close} />}
    </Opener>
  );
}

/** A button that acts at once. It shows that it is busy, and why it failed. */
export function ActionButton({ label, icon, look, disabled, action }: Look & { action: () => Promise<unknown> }) {
  const acting = useMutation({ mutationFn: () => action() });
  return (
    <>
      <Button {...{ label, icon, look, disabled }} busy={acting.isPending} onClick={() => acting.isPending || acting.mutate()} />
      {acting.error && (
        <Dialog title={label} onClose={acting.reset}>
          <Failure error={acting.error} />
        </Dialog>
      )}
    </>
  );
}
