import type { Item, Result } from '../generated/api';
import { t } from '../i18n';
import { formatMeasurement, formatNumber } from '../i18n/format';

/** Says what a result was before its retake. Without `item`, as for a total, the value has no unit. */
export function describeFirstResult({ retake }: Result, item?: Item) {
  if (!retake) return '';
  const first = { status: retake.first_status, value: retake.first_value };
  return t('retake.first', { value: item ? formatMeasurement(item, first) : formatNumber(first.value) });
}

/** Shows what a retake replaced, and the reason for an exemption or a deferral. */
export function ResultNote({ result, item }: { result?: Result; item?: Item }) {
  if (!result) return null;
  const text = [result.excuse?.reason, describeFirstResult(result, item)].filter(Boolean).join(' · ');
  return (
    <>
      {text && (
        <small className="result-note" title={text}>
          {text}
        </small>
      )}
      {(result.retake?.count ?? 0) > 1 && <small className="result-note warning-text">{t('retake.second')}</small>}
    </>
  );
}
