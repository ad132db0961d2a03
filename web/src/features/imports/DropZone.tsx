import { useState } from 'react';
import { t } from '../../i18n';
import { Icon } from '../../ui/Icon';

interface Props {
  /** Why no file can be taken now, or ''. */
  obstacle: string;
  busy: boolean;
  onFile: (file: File) => void;
}

export function DropZone({ obstacle, busy, onFile }: Props) {
  const [over, setOver] = useState(false);
  const [several, setSeveral] = useState(false);
  const disabled = !!obstacle || busy;
  const take = (files: FileList | null) => {
    const [file, second] = files ?? [];
    setSeveral(!!second);
    if (file && !second && !disabled) onFile(file);
  };
  return (
    <label
      className={over && !disabled ? 'drop over' : 'drop'}
      onDragOver={(event) => {
        event.preventDefault();
        setOver(true);
      }}
      onDragLeave={() => setOver(false)}
      onDrop={(event) => {
        event.preventDefault();
        setOver(false);
        take(event.dataTransfer.files);
      }}
    >
      <Icon name="upload" />
      <strong>{busy ? t('import.uploading') : obstacle || t('import.drop')}</strong>
      {busy ? <progress /> : <span className="muted">{t('import.formats')}</span>}
      {several && (
        <span className="failing" role="alert">
          {t('import.oneFile')}
        </span>
      )}
      <input
        type="file"
        className="unseen"
        disabled={disabled}
        onChange={(event) => {
          take(event.target.files);
          event.target.value = ''; // so that the same file, once mended, can be chosen again
        }}
      />
    </label>
  );
}
