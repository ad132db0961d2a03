import { useState } from 'react';
import { t } from '../../i18n';
import { Icon } from '../../ui/Icon';

interface Props {
  /** Why the drop zone is disabled, or '' if it is enabled. */
  disabledReason: string;
  busy: boolean;
  onFile: (file: File) => void;
}

export function DropZone({ disabledReason, busy, onFile }: Props) {
  const [isDraggedOver, setIsDraggedOver] = useState(false);
  const [tooManyFiles, setTooManyFiles] = useState(false);
  const disabled = !!disabledReason || busy;
  const acceptFiles = (files: FileList | null) => {
    const [file, secondFile] = files ?? [];
    setTooManyFiles(!!secondFile);
    if (file && !secondFile && !disabled) onFile(file);
  };
  return (
    <label
      className={isDraggedOver && !disabled ? 'drop-zone drag-over' : 'drop-zone'}
      onDragOver={(event) => {
        event.preventDefault();
        setIsDraggedOver(true);
      }}
      onDragLeave={() => setIsDraggedOver(false)}
      onDrop={(event) => {
        event.preventDefault();
        setIsDraggedOver(false);
        acceptFiles(event.dataTransfer.files);
      }}
    >
      <Icon name="upload" />
      <strong>{busy ? t('import.uploading') : disabledReason || t('import.drop')}</strong>
      {busy ? <progress /> : <span className="muted">{t('import.formats')}</span>}
      {tooManyFiles && (
        <span className="danger-text" role="alert">
          {t('import.oneFile')}
        </span>
      )}
      <input
        type="file"
        className="visually-hidden"
        disabled={disabled}
        onChange={(event) => {
          acceptFiles(event.target.files);
          event.target.value = ''; // otherwise choosing the same file again, after fixing it, fires no change event
        }}
      />
    </label>
  );
}
