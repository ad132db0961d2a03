import type { Item } from '../../generated/api';
import { t } from '../../i18n';
import { amountText, isRun, valueText, type Reading } from '../../i18n/format';

/** What a cell's text stands for, or why it stands for nothing. An emptied cell is a deletion. */
export type Entry = { reading: Reading } | { problem: string };

const statusOfWord: Partial<Record<string, Reading['status']>> = {
  '': 'RESULT_STATUS_DELETED',
  a: 'RESULT_STATUS_ABSENT',
  absent: 'RESULT_STATUS_ABSENT',
  缺考: 'RESULT_STATUS_ABSENT',
  e: 'RESULT_STATUS_EXEMPT',
  exempt: 'RESULT_STATUS_EXEMPT',
  免测: 'RESULT_STATUS_EXEMPT',
};

// Three digits after a comma could be thousands, so they match nothing.
const decimal = /^-?(\d+|\d*\.\d{1,2})$/;
const clock = /^(\d{1,2})\s*[:'’‘′分]\s*([0-5]\d(?:\.\d{1,2})?)\s*(?:["”“秒]|''|′′)?$/;
const dottedClock = /^(\d{1,2})\.([0-5]\d)$/;
const seconds = /^(\d+(?:\.\d{1,2})?)\s*(?:s|秒)$/;

/** Returns every time that a text may mean. 345 is 5'45 in seconds, or 3'45 typed with no mark. */
function timesOf(text: string): number[] {
  const [, minutes, rest] = clock.exec(text) ?? dottedClock.exec(text) ?? [];
  if (minutes) return [Number(minutes) * 60 + Number(rest)];
  const [, named] = seconds.exec(text) ?? [];
  if (named) return [Number(named)];
  const bare = decimal.test(text) ? Number(text) : 0;
  if (bare < 60) return [];
  return bare >= 100 && bare % 100 < 60 ? [bare, bare - Math.floor(bare / 100) * 40] : [bare];
}

/** Reads what a teacher typed, under a Chinese or a European keyboard too. It never guesses between two meanings. */
export function readEntry(item: Item, typed: string): Entry {
  const text = typed.normalize('NFKC').trim().toLowerCase().replace(/[,。]/, '.').replace('−', '-');
  const status = Object.hasOwn(statusOfWord, text) && statusOfWord[text];
  if (status) return { reading: { status } };

  const meanings = isRun(item) ? timesOf(text) : decimal.test(text) ? [Number(text)] : [];
  if (meanings.length === 0) return { problem: t(isRun(item) ? 'entry.notATime' : 'entry.notANumber') };
  const [value, other] = meanings.map((n) => Number(n.toFixed(2))).filter((n) => n >= item.min && n <= item.max);
  if (value === undefined)
    return { problem: t('entry.outOfRange', { min: amountText(item, item.min), max: amountText(item, item.max) }) };
  if (other !== undefined)
    return { problem: t('entry.ambiguous', { first: valueText(item, other), second: valueText(item, value) }) };
  if (item.unit === 'count' && !Number.isInteger(value)) return { problem: t('entry.notWhole') };
  return { reading: { status: 'RESULT_STATUS_MEASURED', value } };
}

/** Returns the text of a cell, which readEntry reads back. */
export function entryText(item: Item, reading: Reading | undefined) {
  if (!reading) return '';
  return reading.value === undefined ? t(`status.${reading.status}`) : valueText(item, reading.value);
}

export const sameReading = (held: Reading | undefined, typed: Reading) =>
  (held?.status ?? 'RESULT_STATUS_DELETED') === typed.status && held?.value === typed.value;
