import { useState } from 'react';
import { t } from '../../i18n';
import { Icon } from '../../ui/Icon';
import { maxFiles } from './chosenFiles';

interface Props {
  /** Why the drop zone is disabled, or '' if it is enabled. */
  disabledReason?: string;
  busy?: boolean;
  /** The number of files that are chosen already. If there are any, the drop zone is small and offers to add more. */
  chosenCount?: number;
  onFiles: (files: File[]) => void;
}

export function DropZone({ disabledReason, busy, chosenCount = 0, onFiles }: Props) {
  const [isDraggedOver, setIsDraggedOver] = useState(false);
  const [tooManyFiles, setTooManyFiles] = useState(false);
  const disabled = !!disabledReason || busy;
  const acceptFiles = (list: FileList | null) => {
    // Browsers give files in no fixed order. By name, class 2 comes before class 10.
    const files = [...(list ?? [])].sort((a, b) => a.name.localeCompare(b.name, undefined, { numeric: true }));
    const tooMany = chosenCount + files.length > maxFiles;
    setTooManyFiles(tooMany);
    if (files.length > 0 && !tooMany && !disabled) onFiles(files);
  };
  return (
    <label
      className={['drop-zone', chosenCount > 0 && 'small', isDraggedOver && !disabled && 'drag-over'].filter(Boolean).join(' ')}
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
      <strong>{busy ? t('import.uploading') : disabledReason || t(chosenCount > 0 ? 'files.add' : 'import.drop')}</strong>
      {busy ? <progress /> : <span className="muted">{t(chosenCount > 0 ? 'files.addNote' : 'import.formats')}</span>}
      {tooManyFiles && (
        <span className="danger-text" role="alert">
          {t('files.tooMany', { limit: maxFiles })}
        </span>
      )}
      <input
        type="file"
        multiple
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
