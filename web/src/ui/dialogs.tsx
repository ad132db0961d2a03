import { useMutation } from '@tanstack/react-query';
import { useEffect, useId, useRef, useState, type ReactNode } from 'react';
import { createPortal } from 'react-dom';
import { t } from '../i18n';
import { Icon, type IconName } from './Icon';
import { ErrorNotice } from './states';

interface DialogProps {
  title: string;
  subtitle?: string;
  wide?: boolean;
  onClose: () => void;
  children?: ReactNode;
}

/** A modal dialog that is open while it is mounted. When it unmounts, the focus returns to where it was before. */
export function Dialog({ title, subtitle, wide, onClose, children }: DialogProps) {
  const ref = useRef<HTMLDialogElement>(null);
  const id = useId();
  useEffect(() => {
    const previouslyFocused = document.activeElement;
    ref.current?.showModal();
    return () => {
      if (previouslyFocused instanceof HTMLElement) previouslyFocused.focus();
    };
  }, []);
  // The portal keeps the dialog from inheriting a table's styles or being nested in another form.
  return createPortal(
    <dialog
      ref={ref}
      className={wide ? 'wide' : undefined}
      aria-labelledby={id}
      onClose={(event) => event.target === event.currentTarget && onClose()}
    >
      <header>
        <h2 id={id}>{title}</h2>
        {subtitle && <p className="muted">{subtitle}</p>}
      </header>
      {children}
      <button type="button" className="quiet close" aria-label={t('close')} onClick={onClose}>
        <Icon name="close" />
      </button>
    </dialog>,
    document.body,
  );
}

/** Returns the trimmed text of the form field with this name, or '' if there is no such field. */
export type FieldReader = (name: string) => string;

export function fieldReaderOf(form: HTMLFormElement): FieldReader {
  const data = new FormData(form);
  return (name) => {
    const value = data.get(name);
    return typeof value === 'string' ? value.trim() : '';
  };
}

export interface FormProps extends DialogProps {
  submitLabel: string;
  cancelLabel?: string;
  danger?: boolean;
  /** If this succeeds, the dialog closes. If it fails, the dialog shows the error. */
  onSubmit: (field: FieldReader) => Promise<unknown>;
  /** Do not call `onClose` after a successful submit, because `onSubmit` decides what is shown next. */
  keepOpen?: boolean;
  /** An extra button in the footer, set apart from Cancel and Submit. */
  extraButton?: ReactNode;
}

export function FormDialog({
  submitLabel,
  cancelLabel,
  danger,
  onSubmit,
  keepOpen,
  extraButton,
  children,
  ...dialog
}: FormProps) {
  // useMutation passes a second argument. The wrapper drops it, so that it cannot fill an optional parameter of onSubmit.
  const mutation = useMutation({ mutationFn: (field: FieldReader) => onSubmit(field) });
  return (
    <Dialog {...dialog}>
      <form
        onSubmit={(event) => {
          event.preventDefault();
          event.stopPropagation(); // React bubbles events through portals, which would also submit a parent dialog's form
          if (!mutation.isPending)
            mutation.mutate(fieldReaderOf(event.currentTarget), { onSuccess: keepOpen ? undefined : dialog.onClose });
        }}
      >
        {children}
        <ErrorNotice error={mutation.error} />
        <footer>
          {extraButton && <span className="extra-button">{extraButton}</span>}
          <button type="button" onClick={dialog.onClose}>
            {cancelLabel ?? t('cancel')}
          </button>
          <button className={danger ? 'danger' : 'primary'} aria-busy={mutation.isPending}>
            {submitLabel}
          </button>
        </footer>
      </form>
    </Dialog>
  );
}

interface ButtonProps {
  label: string;
  icon?: IconName;
  /** `quiet` has no border. `iconOnly` is like `quiet`, and shows the label only as a tooltip. */
  variant?: 'primary' | 'quiet' | 'iconOnly';
  disabled?: boolean;
}

function Button({ label, icon, variant, disabled, busy, onClick }: ButtonProps & { busy?: boolean; onClick: () => unknown }) {
  const iconOnly = variant === 'iconOnly';
  return (
    <button
      type="button"
      className={iconOnly ? 'quiet' : variant}
      title={iconOnly ? label : undefined}
      disabled={disabled}
      aria-busy={busy}
      onClick={onClick}
    >
      {icon && <Icon name={icon} />}
      {!iconOnly && label}
    </button>
  );
}

/** A button that opens a dialog. */
export function DialogButton({
  label,
  icon,
  variant,
  disabled,
  children,
}: ButtonProps & { children: (close: () => void) => ReactNode }) {
  const [open, setOpen] = useState(false);
  return (
    <>
      <Button {...{ label, icon, variant, disabled }} onClick={() => setOpen(true)} />
      {open && children(() => setOpen(false))}
    </>
  );
}

/** A button that opens a form or a confirmation in a dialog. `title` and `submitLabel` default to the button's label. */
export function FormButton({
  label,
  icon,
  variant,
  disabled,
  ...form
}: ButtonProps & Partial<FormProps> & Pick<FormProps, 'onSubmit'>) {
  return (
    <DialogButton {...{ label, icon, variant, disabled }}>
      {(close) => <FormDialog title={label} submitLabel={label} {...form} onClose={close} />}
    </DialogButton>
  );
}

/** A button that runs `action` without a confirmation. It shows a spinner meanwhile, and any error in a dialog. */
export function ActionButton({ label, icon, variant, disabled, action }: ButtonProps & { action: () => Promise<unknown> }) {
  const mutation = useMutation({ mutationFn: () => action() });
  return (
    <>
      <Button
        {...{ label, icon, variant, disabled }}
        busy={mutation.isPending}
        onClick={() => mutation.isPending || mutation.mutate()}
      />
      {mutation.error && (
        <Dialog title={label} onClose={mutation.reset}>
          <ErrorNotice error={mutation.error} />
        </Dialog>
      )}
    </>
  );
}
