import { answer, api, ApiError } from '../../api/client';
import { resultOf } from '../../domain/scorecard';
import type { Item, Result, Scorecard, Standard } from '../../generated/api';
import type { Reading } from '../../i18n/format';

const cohortsOf = (standard: Standard, card: Scorecard) =>
  standard.cohorts.filter(({ grade }) => grade === card.placement?.grade);

/** Tells whether a student takes an item: it is required of them, they have a result, or the standard requires it of nobody. */
export function takes(standard: Standard, card: Scorecard, item: Item) {
  const own = cohortsOf(standard, card).find(({ sex }) => sex === card.placement?.sex);
  if (own?.required_items.includes(item.code) || resultOf(card, item.code)) return true;
  return !item.derived && !standard.cohorts.some(({ required_items }) => required_items.includes(item.code));
}

const lastWrite = new Map<number, string>();

/** Returns the token that makes a campaign's lists show this page's latest write. */
export const consistencyToken = (campaign: number) => lastWrite.get(campaign);

export const noteWrite = (card: Scorecard) => lastWrite.set(card.campaign_id, card.consistency_token);

/** Reads a scorecard from its shard, which is never behind. */
export const fetchCard = ({ campaign_id, student_id }: Scorecard) =>
  answer(api.GET('/v1/campaigns/{campaign_id}/scorecards/{student_id}', { params: { path: { campaign_id, student_id } } }));

export interface Change {
  card: Scorecard;
  item: Item;
  /** The result that was on the screen when the teacher began to type. */
  base: Result | undefined;
  reading: Reading;
  requestId: string;
}

/** Creates, corrects or deletes a result. A batch of one does all three. */
export async function writeResult({ card, item, base, reading, requestId }: Change, reason: string) {
  const content = reading.value === undefined ? { status: reading.status } : { value: reading.value };
  const { outcomes, consistency_token } = await answer(
    api.POST('/v1/campaigns/{campaign_id}/results:batchWrite', {
      params: { path: { campaign_id: card.campaign_id } },
      body: {
        writes: [{ student_id: card.student_id, item: item.code, version: base?.version, ...content }],
        reason,
        request_id: requestId,
      },
    }),
  );
  const error = outcomes[0]?.error;
  if (error) throw ApiError.of(error);
  lastWrite.set(card.campaign_id, consistency_token);
}
