import { BandBadge, levelClass } from '../../domain/BandBadge';
import { ResultNote } from '../../domain/ResultNote';
import { resultOf } from '../../domain/scorecard';
import type { Item, ItemChange, NextStep, Result, Standard } from '../../generated/api';
import { t, translateName } from '../../i18n';
import { bandLabel, formatMeasurement, formatSigned, formatValueWithUnit, itemLabel, totalItemCode } from '../../i18n/format';
import { Card } from '../../ui/layout';
import type { HistoryEntry } from './StudentPage';

/** Lists each item's result and its change since last time. For the newest scorecard, it adds the target for the next score. */
export function Items({
  entry: { scorecard, changes },
  standard,
  nextSteps,
}: {
  entry: HistoryEntry;
  standard: Standard;
  nextSteps?: NextStep[];
}) {
  const items = standard.items.filter(
    ({ code }) => code !== totalItemCode && (resultOf(scorecard, code) ?? scorecard.lacking_items.includes(code)),
  );
  const isUnscored = (item: Item) =>
    !item.better && resultOf(scorecard, item.code)?.score === undefined && !resultOf(scorecard, item.code)?.not_applicable;
  const changeOf = (item: Item) => changes.find((change) => change.item === item.code);
  return (
    <Card title={t('student.items')}>
      <dl className="legend">
        {items.filter(isUnscored).map((item) => (
          <div key={item.code}>
            <dt>{itemLabel(item)}</dt>
            <dd>
              <strong>{formatMeasurement(item, resultOf(scorecard, item.code))}</strong>
              <ResultNote result={resultOf(scorecard, item.code)} item={item} />
            </dd>
          </div>
        ))}
      </dl>
      <ul className="items">
        {items
          .filter((item) => !isUnscored(item))
          .map((item) => (
            <ItemRow
              key={item.code}
              item={item}
              result={resultOf(scorecard, item.code)}
              change={changeOf(item)}
              nextStep={nextSteps?.find((nextStep) => nextStep.item === item.code)}
            />
          ))}
      </ul>
    </Card>
  );
}

function ItemRow({ item, result, change, nextStep }: { item: Item; result?: Result; change?: ItemChange; nextStep?: NextStep }) {
  const points = ({ score, bonus }: { score?: number; bonus: number }) => (bonus ? `${score ?? 0}+${bonus}` : (score ?? 0));
  return (
    <li className={result && levelClass(result.level)}>
      <h3>{itemLabel(item)}</h3>
      <strong>{formatMeasurement(item, result)}</strong>
      {result?.score !== undefined && (
        <div className="item-score">
          <span className="meter" aria-hidden="true">
            <span style={{ width: `${Math.min(result.score, 100)}%` }} />
          </span>
          <span>{t('results.points', { score: points(result) })}</span>
          <BandBadge label={bandLabel(result)} level={result.level} />
        </div>
      )}
      <p className="item-target">
        <ResultNote result={result} item={item} />
        {result?.not_applicable && <span className="warning-text">{t('student.notApplicable')}</span>}
        {/* Only items where higher or lower is better get a target, so that a child is never given a target weight. */}
        {nextStep &&
          item.better &&
          t('student.nextStep', { target: formatValueWithUnit(item, nextStep.target_value), score: points(nextStep) })}
      </p>
      <small className="muted">
        {!!change?.value_change &&
          item.better &&
          t('student.change', { change: `${formatSigned(change.value_change, 2)} ${translateName('unit', item.unit)}` })}
      </small>
    </li>
  );
}
