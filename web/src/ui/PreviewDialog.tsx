import { useState, type ReactNode } from 'react';
import { t } from '../i18n';
import { FormDialog, type FieldReader, type FormProps } from './dialogs';

interface Props<Preview> extends Omit<FormProps, 'onSubmit' | 'keepOpen' | 'extraButton'> {
  /** Asks the server what the change would do. */
  loadPreview: (field: FieldReader) => Promise<Preview>;
  /** Shows the preview in place of the form's fields. It may add fields of its own. */
  renderPreview: (preview: Preview) => ReactNode;
  onSubmit: (field: FieldReader, preview: Preview) => Promise<unknown>;
}

/** A form in two steps: its fields, and then a preview of the change, which the user confirms. */
export function PreviewDialog<Preview>({
  loadPreview,
  renderPreview,
  onSubmit,
  submitLabel,
  children,
  ...dialog
}: Props<Preview>) {
  const [preview, setPreview] = useState<Preview>();
  const submit = async (field: FieldReader) => {
    if (preview === undefined) {
      setPreview(await loadPreview(field));
      return;
    }
    await onSubmit(field, preview);
    dialog.onClose();
  };
  return (
    <FormDialog
      {...dialog}
      submitLabel={preview === undefined ? t('previewChange') : submitLabel}
      onSubmit={submit}
      keepOpen
      extraButton={
        preview !== undefined && (
          <button type="button" className="quiet" onClick={() => setPreview(undefined)}>
            {t('back')}
          </button>
        )
      }
    >
      {/* The fields stay in the form during the preview, so that they keep their values. */}
      <div className="form-step" hidden={preview !== undefined}>
        {children}
      </div>
      {preview !== undefined && renderPreview(preview)}
    </FormDialog>
  );
}
