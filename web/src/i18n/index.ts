import { createStore } from '../lib/store';
import { manage } from './messages/admin';
import { common } from './messages/common';
import { errors } from './messages/errors';
import { imports } from './messages/imports';
import { operations } from './messages/operations';
import { problems } from './messages/problems';
import { reports } from './messages/reports';
import { results } from './messages/results';
import { student } from './messages/student';

/** Each message is a pair: English, then Simplified Chinese. */
const messages = {
  ...common,
  ...errors,
  ...imports,
  ...manage,
  ...operations,
  ...problems,
  ...reports,
  ...results,
  ...student,
} satisfies Record<string, readonly [string, string]>;

type Messages = typeof messages;
export type MessageKey = keyof Messages;

type NameOf<Placeholder> = Placeholder extends `${infer Name}|${string}` ? Name : Placeholder;
type ParamsOf<Text> = Text extends `${string}{${infer Placeholder}}${infer Rest}` ? NameOf<Placeholder> | ParamsOf<Rest> : never;
type Params<Key extends MessageKey> = ParamsOf<Messages[Key][number]>;

/** The keys of messages that take no parameters. */
export type PlainKey = { [Key in MessageKey]: [Params<Key>] extends [never] ? Key : never }[MessageKey];

export type Language = 'en' | 'zh-CN';

const storageKey = 'fitledger.language';
const preferred = localStorage.getItem(storageKey) ?? navigator.language;

/** The app's root follows this, so that a change draws everything anew. */
export const language = createStore<Language>(preferred.startsWith('zh') ? 'zh-CN' : 'en');
document.documentElement.lang = language.get();

export function setLanguage(next: Language) {
  localStorage.setItem(storageKey, next);
  document.documentElement.lang = next;
  language.set(next);
}

export const isChinese = () => language.get() === 'zh-CN';

type Values = Record<string, string | number>;

/** Fills in `{name}`, and `{count|row|rows}`, which gives "1 row" or "2 rows". */
export function fill(wording: string, values: Values = {}) {
  return wording.replace(/\{(\w+)(?:\|(.*?)\|(.*?))?\}/g, (_, name: string, one?: string, many?: string) => {
    const value = values[name] ?? '';
    const text = typeof value === 'number' ? value.toLocaleString(language.get()) : value;
    return one && many ? `${text} ${text === '1' ? one : many}` : text;
  });
}

/** Returns a message. The compiler checks its key and its parameters. */
export function t<Key extends MessageKey>(
  key: Key,
  ...values: [Params<Key>] extends [never] ? [] : [Record<Params<Key>, string | number>]
): string {
  return fill(messages[key][isChinese() ? 1 : 0], values[0]);
}

type Group = MessageKey extends infer Key ? (Key extends `${infer Name}.${string}` ? Name : never) : never;

/** Words a name that the server chose, such as a band or a reason, if the app knows it. */
export function lookUp(group: Group, name: string, values?: Values): string | undefined {
  const key = `${group}.${name}`;
  return key in messages ? fill(messages[key as MessageKey][isChinese() ? 1 : 0], values) : undefined;
}

/** Words a name that the server chose, or shows it as it is. */
export const word = (group: Group, name: string) => lookUp(group, name) ?? name;
