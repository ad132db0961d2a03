import { useState } from 'react';
import type { ImportDetails } from '../../generated/api';
import { t } from '../../i18n';
import { Checkbox } from '../../ui/fields';
import { looksLikeWrongFile } from './FileWarnings';

/** The button that imports a checked file. It stays disabled until the user has agreed to the transfers and the renames. */
export function Confirmation({ details, busy, onConfirm }: { details: ImportDetails; busy: boolean; onConfirm: () => void }) {
  const [agreed, setAgreed] = useState<Record<string, boolean>>({});
  const statements = (['students_transferred', 'students_of_other_schools', 'students_renamed'] as const).filter(
    (count) => details[count] > 0,
  );
  const suspect = looksLikeWrongFile(details.file_warnings);
  return (
    <>
      {statements.length > 0 && (
        <div className="needs-answer stack tight">
          {statements.map((count) => (
            <Checkbox
              key={count}
              label={t(`importAgree.${count}`, { count: details[count] })}
              checked={!!agreed[count]}
              onChange={(event) => setAgreed({ ...agreed, [count]: event.target.checked })}
            />
          ))}
        </div>
      )}
      <div className="actions">
        <button
          type="button"
          className={suspect ? 'danger' : 'primary'}
          disabled={!statements.every((count) => agreed[count])}
          aria-busy={busy}
          onClick={onConfirm}
        >
          {t('import.confirm', { count: details.rows_accepted })}
        </button>
        <span className={suspect ? 'danger-text' : 'muted'}>{t(suspect ? 'import.readWarnings' : 'import.canRevert')}</span>
      </div>
    </>
  );
}
