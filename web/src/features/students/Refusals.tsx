import { ApiError } from '../../api/client';
import type { TransferOutcome } from '../../generated/api';
import { t } from '../../i18n';
import { describeError } from '../../i18n/format';
import { Notice } from '../../ui/states';

export interface Refusal {
  student: string;
  error: NonNullable<TransferOutcome['error']>;
}

/** Lists the students for whom a call about transfers failed, each with the reason. */
export function Refusals({ refusals }: { refusals: Refusal[] }) {
  if (refusals.length === 0) return null;
  return (
    <Notice tone="danger">
      {t('transfers.refused', { count: refusals.length })}
      <ul>
        {refusals.map(({ student, error }, i) => (
          <li key={i}>
            <strong>{student}</strong> {describeError(ApiError.fromStatus(error)).text}
          </li>
        ))}
      </ul>
    </Notice>
  );
}
