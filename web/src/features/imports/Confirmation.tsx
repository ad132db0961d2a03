import { useState } from 'react';
import type { ImportDetails } from '../../generated/api';
import { t } from '../../i18n';
import { Checkbox } from '../../ui/fields';
import { sumOf } from './Counts';
import { looksLikeWrongFile } from './FileWarnings';

interface Props {
  /** The dry runs of the files to import. */
  checks: ImportDetails[];
  label: string;
  /** Why the files cannot be imported yet, if they cannot. */
  disabledReason?: string | false;
  busy: boolean;
  onConfirm: () => void;
}

/** The button that imports checked files. It stays disabled until the user has agreed to each risk, such as transfers. */
export function Confirmation({ checks, label, disabledReason, busy, onConfirm }: Props) {
  // The user agrees to a number. If another check changes it, they must agree again.
  const [agreed, setAgreed] = useState<Record<string, number>>({});
  const statements = [
    ...(['students_transferred', 'students_of_other_schools', 'students_renamed', 'students_left'] as const).map((name) => ({
      name,
      count: sumOf(checks, name),
    })),
    {
      name: 'renumbered' as const,
      count: sumOf(
        checks.filter(({ options }) => options?.renumber),
        'numbers_changed',
      ),
    },
    // Suggested columns are a guess, and no later check can tell a wrong one whose values are plausible.
    { name: 'named_columns' as const, count: checks.filter(({ options }) => options?.columns.length).length },
  ].filter(({ count }) => count > 0);
  const suspect = checks.some(({ file_warnings }) => looksLikeWrongFile(file_warnings));
  const allSchools = checks.some(({ options }) => options?.all_schools);
  return (
    <>
      {statements.length > 0 && (
        <div className="needs-answer stack tight">
          {statements.map(({ name, count }) => (
            <Checkbox
              key={name}
              label={
                allSchools && (name === 'students_transferred' || name === 'students_of_other_schools')
                  ? t(`importAgreeAllSchools.${name}`, { count })
                  : t(`importAgree.${name}`, { count })
              }
              checked={agreed[name] === count}
              onChange={(event) => setAgreed({ ...agreed, [name]: event.target.checked ? count : 0 })}
            />
          ))}
        </div>
      )}
      <div className="actions">
        <button
          type="button"
          className={suspect ? 'danger' : 'primary'}
          disabled={!!disabledReason || !statements.every(({ name, count }) => agreed[name] === count)}
          aria-busy={busy}
          onClick={() => busy || onConfirm()}
        >
          {label}
        </button>
        <span className={suspect && !disabledReason ? 'danger-text' : 'muted'}>
          {disabledReason || t(suspect ? 'import.readWarnings' : 'import.canRevert')}
        </span>
      </div>
    </>
  );
}
