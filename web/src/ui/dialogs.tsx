import { useEffect, useId, useRef, type ReactNode } from 'react';
import { createPortal } from 'react-dom';
import { t } from '../i18n';
import { useAction } from '../lib/useAction';
import { Icon } from './Icon';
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
      // After Escape the browser has already returned the focus, and the user may have moved it since.
      const isFocusLost = document.activeElement === document.body;
      if (isFocusLost && previouslyFocused instanceof HTMLElement) previouslyFocused.focus();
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
  submitDisabled?: boolean;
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
  submitDisabled,
  cancelLabel,
  danger,
  onSubmit,
  keepOpen,
  extraButton,
  children,
  ...dialog
}: FormProps) {
  const mutation = useAction(onSubmit);
  return (
    <Dialog {...dialog}>
      <form
        onSubmit={(event) => {
          event.preventDefault();
          event.stopPropagation(); // React bubbles events through portals, which would also submit a parent dialog's form
          mutation.start(fieldReaderOf(event.currentTarget), keepOpen ? undefined : dialog.onClose);
        }}
      >
        {children}
        <ErrorNotice error={mutation.error} />
        <footer>
          {extraButton && <span className="extra-button">{extraButton}</span>}
          <button type="button" onClick={dialog.onClose}>
            {cancelLabel ?? t('cancel')}
          </button>
          <button
            className={danger ? 'danger' : 'primary'}
            disabled={submitDisabled}
            aria-busy={mutation.isPending}
            // The second click of a double click must not confirm a dialog that the first click has just opened.
            onClick={(event) => event.detail > 1 && event.preventDefault()}
          >
            {submitLabel}
          </button>
        </footer>
      </form>
    </Dialog>
  );
}
