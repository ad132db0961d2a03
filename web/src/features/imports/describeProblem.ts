import type { ImportProblem, Item } from '../../generated/api';
import { importerMessages } from '../../generated/problems';
import { findCompleteMessage, findMessage, interpolate, isChinese, translateName } from '../../i18n';
import { asSentence, formatList, itemLabelByCode } from '../../i18n/format';

export const isError = (problem: ImportProblem) => problem.severity === 'PROBLEM_SEVERITY_ERROR';

/** Files that are chosen together all get each other's choices for columns, so a choice that does not apply is no news. */
export const isWorthShowing = ({ code }: ImportProblem) => code !== 'MAPPING_NOT_USED';

/** Translates what a column's numbers mean: a unit, a step such as "0.1 s", or a way to write times or grades. */
export const describeForm = (form: string) =>
  findMessage('valueFormat', form) ?? form.replace(/\S+$/, (unit) => translateName('unit', unit));

/** Returns a problem as translated sentences. The app's own message is preferred to the importer's, if there is one. */
export function describeProblem({ code, params, localized_message }: ImportProblem, items: Item[]) {
  const values = { ...params };
  if (params.item) values.item = itemLabelByCode(items, params.item);
  if (params.unit) values.unit = translateName('unit', params.unit);
  if (params.field) values.field = translateName('field', params.field);
  if (params.option) values.option = translateName('field', params.option);
  if (params.items) values.items = formatList(params.items.split(', ').map((item) => itemLabelByCode(items, item)));
  if (params.step) values.step = describeForm(params.step);
  const template = importerMessages[code]?.[isChinese() ? 'zh' : 'en'];
  const text =
    findCompleteMessage('problemWithParams', code, values) ??
    findMessage('problem', code, values) ??
    (template ? interpolate(template, values) : findMessage('error', code)) ??
    localized_message;
  return asSentence(text);
}

/** Returns only a problem's first sentence. The later ones may point to controls that a list of files does not have. */
export function describeCause(problem: ImportProblem, items: Item[]) {
  const text = describeProblem(problem, items);
  return /^.*?(\.(?= [A-Z])|。)/.exec(text)?.[0] ?? text;
}
