import { useState, type KeyboardEvent } from 'react';
import { Link } from 'wouter';
import { BandBadge } from '../../domain/BandBadge';
import { resultOf } from '../../domain/scorecard';
import type { Scorecard, Standard } from '../../generated/api';
import { t } from '../../i18n';
import { className, dash, itemName, number, totalCode, unitName } from '../../i18n/format';
import { Cell, ScoreText } from './Cell';
import { EditScorecard } from './roster';
import { takes } from './scorecards';

interface Props {
  cards: Scorecard[];
  standard: Standard;
  /** Narrows the grid to one item, as when timing a race. */
  onlyItem: string;
  locked: boolean;
}

export function Grid({ cards, standard, onlyItem, locked }: Props) {
  // The list comes from a view, which may lag. What was read from the shards after a write stands over it.
  const [written, setWritten] = useState<Record<number, Scorecard>>({});
  const newer = (a: Scorecard, b?: Scorecard) => (b && BigInt(b.revision) > BigInt(a.revision) ? b : a);
  const show = (card: Scorecard) => setWritten((held) => ({ ...held, [card.student_id]: newer(card, held[card.student_id]) }));
  const rows = cards.map((card) => newer(card, written[card.student_id]));
  const items = standard.items.filter((item) =>
    onlyItem ? item.code === onlyItem : item.code !== totalCode && rows.some((card) => takes(standard, card, item)),
  );

  return (
    <>
      <div className="grid card">
        <table aria-label={t('nav.results')} aria-describedby="grid-help" onKeyDown={moveFocus}>
          <thead>
            <tr>
              <th scope="col">{t('student')}</th>
              {items.map((item) => (
                <th key={item.code} scope="col">
                  {itemName(item)}
                  <small>{unitName(item)}</small>
                </th>
              ))}
              <th scope="col">{t('total')}</th>
              {!locked && (
                <th scope="col">
                  <span className="unseen">{t('actions')}</span>
                </th>
              )}
            </tr>
          </thead>
          <tbody>
            {rows.map((card) => (
              <tr key={card.student_id}>
                <th scope="row">
                  <Link href={`/students/${card.student_id}?campaign=${card.campaign_id}`}>
                    {card.student_name || card.student_no}
                  </Link>
                  <small>
                    {card.placement && `${className(card.placement)} · ${t(`sex.${card.placement.sex}`)}`}
                    <span className="student-no">{card.student_no}</span>
                  </small>
                </th>
                {items.map((item) => (
                  <td key={item.code}>
                    {item.derived ? (
                      <div className="cell">
                        <span>{resultOf(card, item.code)?.value ?? dash}</span>
                        <small>
                          <ScoreText result={resultOf(card, item.code)} named />
                        </small>
                      </div>
                    ) : (
                      takes(standard, card, item) && <Cell card={card} item={item} locked={locked} onCard={show} />
                    )}
                  </td>
                ))}
                <td>
                  <Total card={card} />
                </td>
                {!locked && (
                  <td>
                    <EditScorecard card={card} standard={standard} />
                  </td>
                )}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      <p id="grid-help" className="muted help">
        {t('results.help')}
      </p>
    </>
  );
}

function Total({ card }: { card: Scorecard }) {
  const total = resultOf(card, totalCode);
  if (total?.score === undefined) {
    const lacking = card.completion === 'COMPLETION_INCOMPLETE';
    return (
      <small className="muted total">
        {lacking ? t('results.lacking', { count: card.lacking_items.length }) : t(`completion.${card.completion}`)}
      </small>
    );
  }
  return (
    <span className="total">
      <strong>{number(total.score)}</strong>
      <BandBadge band={total.band} level={total.level} />
    </span>
  );
}

/** Moves between cells as a spreadsheet does, past those that a student does not take. Leaving a cell saves it. */
function moveFocus(event: KeyboardEvent<HTMLTableElement>) {
  const input = event.target;
  if (!(input instanceof HTMLInputElement) || !input.matches('.cell > input') || event.altKey || event.nativeEvent.isComposing)
    return;
  const cell = input.closest('td');
  const inputs = [...event.currentTarget.querySelectorAll<HTMLInputElement>('.cell > input')];
  const column = inputs.filter((other) => other.closest('td')?.cellIndex === cell?.cellIndex);
  const row = inputs.filter((other) => other.closest('tr') === cell?.parentElement);
  const moves: Partial<Record<string, [HTMLInputElement[], number] | false>> = {
    Enter: [column, event.shiftKey ? -1 : 1],
    ArrowDown: [column, 1],
    ArrowUp: [column, -1],
    ArrowLeft: input.selectionStart === 0 && [row, -1],
    ArrowRight: input.selectionEnd === input.value.length && [row, 1],
  };
  const move = moves[event.key];
  if (!move) return;
  event.preventDefault();
  const [line, step] = move;
  const next = line[line.indexOf(input) + step] ?? input;
  input.blur();
  next.focus();
}
