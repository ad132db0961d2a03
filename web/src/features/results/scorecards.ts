import { api, ApiError, unwrap } from '../../api/client';
import { rememberWrite } from '../../api/consistency';
import { invalidateQueries } from '../../api/queries';
import { resultOf } from '../../domain/scorecard';
import type { Item, Result, Scorecard, Standard } from '../../generated/api';
import type { Measurement } from '../../i18n/format';

const cohortsOfGrade = (standard: Standard, scorecard: Scorecard) =>
  standard.cohorts.filter(({ grade }) => grade === scorecard.placement?.grade);

/** A student takes an item if it is required of them, if they already have a result for it, or if it is optional for everyone. */
export function takesItem(standard: Standard, scorecard: Scorecard, item: Item) {
  const cohort = cohortsOfGrade(standard, scorecard).find(({ sex }) => sex === scorecard.placement?.sex);
  if (cohort?.required_items.includes(item.code) || resultOf(scorecard, item.code)) return true;
  return !item.derived && !standard.cohorts.some(({ required_items }) => required_items.includes(item.code));
}

/** Reloads the lists of students and classes, so that they show a scorecard that a write has just returned. */
export async function refreshRoster(changed: Scorecard) {
  rememberWrite(changed.campaign_id, changed.consistency_token);
  // Only the list of scorecards waits for the write, so the classes are read after it.
  await invalidateQueries('scorecards');
  await invalidateQueries('classes');
}

/** Reads a scorecard from its shard, which does not lag as a view can. */
export const fetchScorecard = ({ campaign_id, student_id }: Scorecard) =>
  unwrap(api.GET('/v1/campaigns/{campaign_id}/scorecards/{student_id}', { params: { path: { campaign_id, student_id } } }));

export interface ResultChange {
  scorecard: Scorecard;
  item: Item;
  /** The result that was on the screen when the user began to type. */
  original: Result | undefined;
  measurement: Measurement;
  requestId: string;
}

/** Creates, corrects or deletes a result. It uses batchWrite, because that one call can do all three. */
export async function writeResult({ scorecard, item, original, measurement, requestId }: ResultChange, reason: string) {
  const content = measurement.value === undefined ? { status: measurement.status } : { value: measurement.value };
  const retake = reason === 'retake' && measurement.value !== undefined;
  const { outcomes, consistency_token } = await unwrap(
    api.POST('/v1/campaigns/{campaign_id}/results:batchWrite', {
      params: { path: { campaign_id: scorecard.campaign_id } },
      body: {
        writes: [{ student_id: scorecard.student_id, item: item.code, version: original?.version, retake, ...content }],
        reason,
        request_id: requestId,
      },
    }),
  );
  const error = outcomes[0]?.error;
  if (error) throw ApiError.fromStatus(error);
  rememberWrite(scorecard.campaign_id, consistency_token);
}
