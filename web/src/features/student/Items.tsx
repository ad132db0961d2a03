import { BandBadge, levelClass } from '../../domain/BandBadge';
import { resultOf } from '../../domain/scorecard';
import type { Item, ItemChange, NextStep, Result, Standard } from '../../generated/api';
import { t, word } from '../../i18n';
import { amountText, itemName, readingText, signed, totalCode } from '../../i18n/format';
import { Card } from '../../ui/layout';
import type { Entry } from './StudentPage';

/** Each item's result, how it has changed, and what the next step takes. Only the newest scorecard has next steps. */
export function Items({
  entry: { scorecard, changes },
  standard,
  nextSteps,
}: {
  entry: Entry;
  standard: Standard;
  nextSteps?: NextStep[];
}) {
  const items = standard.items.filter(
    ({ code }) => code !== totalCode && (resultOf(scorecard, code) ?? scorecard.lacking_items.includes(code)),
  );
  const isPlain = (item: Item) => !item.better && resultOf(scorecard, item.code)?.score === undefined;
  const changeOf = (item: Item) => changes.find((change) => change.item === item.code);
  return (
    <Card title={t('student.items')}>
      <dl className="legend">
        {items.filter(isPlain).map((item) => (
          <div key={item.code}>
            <dt>{itemName(item)}</dt>
            <dd>
              <strong>{readingText(item, resultOf(scorecard, item.code))}</strong>
            </dd>
          </div>
        ))}
      </dl>
      <ul className="items">
        {items
          .filter((item) => !isPlain(item))
          .map((item) => (
            <Line
              key={item.code}
              item={item}
              result={resultOf(scorecard, item.code)}
              change={changeOf(item)}
              step={nextSteps?.find((step) => step.item === item.code)}
            />
          ))}
      </ul>
    </Card>
  );
}

function Line({ item, result, change, step }: { item: Item; result?: Result; change?: ItemChange; step?: NextStep }) {
  const points = ({ score, bonus }: { score?: number; bonus: number }) => (bonus ? `${score ?? 0}+${bonus}` : (score ?? 0));
  return (
    <li className={result && levelClass(result.level)}>
      <h3>{itemName(item)}</h3>
      <strong>{readingText(item, result)}</strong>
      {result?.score !== undefined && (
        <div className="item-score">
          <span className="meter" aria-hidden="true">
            <span style={{ width: `${Math.min(result.score, 100)}%` }} />
          </span>
          <span>{t('results.points', { score: points(result) })}</span>
          <BandBadge band={result.band} level={result.level} />
        </div>
      )}
      <p className="item-step">
        {/* A child is not told what to weigh: only items in which more or less is better get a target. */}
        {step && item.better && t('student.nextStep', { target: amountText(item, step.target_value), score: points(step) })}
      </p>
      <small className="muted">
        {!!change?.value_change &&
          item.better &&
          t('student.change', { change: `${signed(change.value_change, 2)} ${word('unit', item.unit)}` })}
      </small>
    </li>
  );
}
