import { ApiError } from '../api/client';
import type { Item, Result } from '../generated/api';
import { isChinese, language, lookUp, t, word } from '.';

export const dash = '–';

const locale = () => (isChinese() || !navigator.language.startsWith('en') ? language.get() : navigator.language);

export const number = (value: number | undefined, digits = 2) =>
  value?.toLocaleString(language.get(), { maximumFractionDigits: digits }) ?? dash;

export const fixed = (value: number | undefined, digits = 1) => value?.toFixed(digits) ?? dash;

export const percent = (fraction: number | undefined, digits = 1) =>
  fraction === undefined ? dash : `${(fraction * 100).toFixed(digits)}%`;

export const signed = (value: number, digits = 1) =>
  value.toLocaleString(language.get(), { maximumFractionDigits: digits, signDisplay: 'exceptZero' }).replace('-', '−');

/** Spells a YYYY-MM-DD date, or the day of a time. */
export const day = (date: string) =>
  new Date(date.includes('T') ? date : `${date}T00:00`).toLocaleDateString(locale(), { dateStyle: 'medium' });

export function moment(time: string | undefined) {
  if (!time) return dash;
  const date = new Date(time);
  const isToday = date.toDateString() === new Date().toDateString();
  return date.toLocaleString(locale(), isToday ? { timeStyle: 'medium' } : { dateStyle: 'medium', timeStyle: 'short' });
}

export const list = (names: string[]) => names.join(isChinese() ? '、' : ', ');

const chineseGrades = '一年级 二年级 三年级 四年级 五年级 六年级 初一 初二 初三 高一 高二 高三 大一 大二 大三 大四'.split(' ');

export const gradeName = (grade: number) => (isChinese() ? (chineseGrades[grade - 1] ?? dash) : `Grade ${grade}`);

export const className = (place: { grade: number; class_name: string }) =>
  [gradeName(place.grade), place.class_name].filter(Boolean).join(' · ');

export const totalCode = 'total';

export const itemName = (item: Item) => (item.code === totalCode ? t('total') : (isChinese() && item.name_zh) || item.name);

export function itemNameOf(items: Item[], code: string) {
  const item = items.find((candidate) => candidate.code === code);
  return item ? itemName(item) : code;
}

/** Tells a run, which people time in minutes and seconds, from a sprint. The importer draws the same line. */
export const isRun = (item: Item) => item.unit === 's' && item.max > 60;

export const unitName = (item: Item) => (isRun(item) ? t('unit.clock') : word('unit', item.unit));

/** Spells a value as people write it, with no unit: 231, 8.45 or 3'45. */
export function valueText(item: Item, value: number) {
  if (!isRun(item)) return String(value);
  const seconds = (Math.round(value * 100) % 6000) / 100;
  return `${Math.floor(value / 60)}'${seconds < 10 ? '0' : ''}${seconds}`;
}

export const amountText = (item: Item, value: number) =>
  isRun(item) ? `${valueText(item, value)}"` : `${value} ${unitName(item)}`.trim();

export type Reading = Pick<Result, 'status' | 'value'>;

/** Spells a value with its unit, or says why there is none. */
export const readingText = (item: Item, reading: Reading | undefined) =>
  reading?.value === undefined ? t(`status.${reading?.status ?? 'RESULT_STATUS_UNSPECIFIED'}`) : amountText(item, reading.value);

/** Says what went wrong. `detail` has the server's own words, which are English. */
export function explain(error: unknown): { text: string; detail?: string } {
  if (!(error instanceof ApiError))
    return { text: t('error.INTERNAL'), detail: error instanceof Error ? error.message : undefined };
  const complete = lookUp('error', error.reason);
  return complete ? { text: complete } : { text: lookUp('refusal', error.reason) ?? t('refusal.other'), detail: error.message };
}
