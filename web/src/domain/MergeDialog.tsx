import { useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import { useAbilities } from '../api/abilities';
import { api, unwrap } from '../api/client';
import { useItems } from '../api/queries';
import type { Item, MergeCampaign, MergeSide, Result, Student, StudentMergePreview } from '../generated/api';
import { t } from '../i18n';
import { classLabel, formatList, formatMeasurement, itemLabelByCode } from '../i18n/format';
import { Dialog, FormDialog, type FieldReader } from '../ui/dialogs';
import { Checkbox, Radio } from '../ui/fields';
import { Icon } from '../ui/Icon';
import { Notice, WithQuery } from '../ui/states';
import { followJob } from './FollowedJob';
import { describeFirstResult } from './ResultNote';
import { describeNumbers, StudentPicker, useSchoolName } from './students';

/** Asks for the other record of a student, and then offers to merge the two. */
export function FindAndMergeDialog({ student, onClose }: { student: Student; onClose: () => void }) {
  const { isAdmin } = useAbilities();
  const [everySchool, setEverySchool] = useState(false);
  const [other, setOther] = useState<Student>();
  if (other) {
    const [newer, older] = student.id > other.id ? [student, other] : [other, student];
    return <MergeDialog student={newer} into={older} onClose={onClose} />;
  }
  return (
    <Dialog title={t('merge.title')} subtitle={t('merge.findOther', { name: student.name })} onClose={onClose}>
      {isAdmin && (
        <Checkbox
          label={t('merge.everySchool')}
          checked={everySchool}
          onChange={(event) => setEverySchool(event.target.checked)}
        />
      )}
      <StudentPicker
        school={everySchool ? 0 : student.school_id}
        initialText={student.name}
        except={student.id}
        onPick={setOther}
      />
    </Dialog>
  );
}

const choiceField = (campaign: number, item: string) => `keep/${campaign}/${item}`;

/** Previews the merge of `student` into `into`, asks which result to keep for each conflict, and starts the merge. */
export function MergeDialog({ student, into, onClose }: { student: Student; into: Student; onClose: () => void }) {
  const { isAdmin } = useAbilities();
  const [[student_id, into_student_id], setIds] = useState<[number, number]>([student.id, into.id]);
  const path = { student_id };
  const preview = useQuery({
    queryKey: ['merge preview', student_id, into_student_id],
    queryFn: () => unwrap(api.GET('/v1/students/{student_id}/mergePreview', { params: { path, query: { into_student_id } } })),
    gcTime: 0,
  });
  const campaigns = preview.data?.campaigns ?? [];
  const lockedNames = formatList(campaigns.filter(({ locked }) => locked).map(({ campaign_name }) => campaign_name));
  const merge = async (field: FieldReader) => {
    const choices = campaigns.flatMap(({ campaign_id, conflicts }) =>
      conflicts.map(({ item }) => ({ campaign_id, item, keep: field(choiceField(campaign_id, item)) as MergeSide })),
    );
    const body = { into_student_id, choices, include_locked: field('include_locked') !== '' };
    try {
      const job = await unwrap(api.POST('/v1/students/{student_id}:merge', { params: { path }, body }));
      onClose();
      followJob(job.id);
    } catch (error) {
      await preview.refetch(); // the refusal may be about a conflict or a lock that is newer than the preview
      throw error;
    }
  };
  return (
    <FormDialog
      title={t('merge.title')}
      subtitle={t('merge.note')}
      wide
      submitLabel={t('merge.submit')}
      submitDisabled={!preview.data || (lockedNames !== '' && !isAdmin)}
      onSubmit={merge}
      keepOpen
      extraButton={
        <button type="button" className="quiet" onClick={() => setIds([into_student_id, student_id])}>
          {t('merge.swap')}
        </button>
      }
      onClose={onClose}
    >
      <WithQuery query={preview}>{(data) => <Preview key={student_id} preview={data} />}</WithQuery>
      {lockedNames &&
        (isAdmin ? (
          <Checkbox label={t('merge.includeLocked', { names: lockedNames })} name="include_locked" required />
        ) : (
          <Notice tone="warning">{t('merge.locked', { names: lockedNames })}</Notice>
        ))}
    </FormDialog>
  );
}

function Preview({ preview: { student, into, merged, campaigns } }: { preview: StudentMergePreview }) {
  const items = useItems().data ?? [];
  const schoolName = useSchoolName();
  if (!student || !into || !merged) return null;
  const record = (label: string, shown: Student) => (
    <p>
      <small>{label}</small>
      <strong>{shown.name}</strong>
      <small>{describeNumbers(shown)}</small>
      {student.school_id !== into.school_id && <small>{schoolName(shown.school_id)}</small>}
    </p>
  );
  return (
    <>
      <div className="value-comparison merge-records" tabIndex={-1}>
        {record(t('merge.mergedAway'), student)}
        <Icon name="next" />
        {record(t('merge.remains'), into)}
      </div>
      <p>{t('merge.afterwards', { name: merged.name, numbers: describeNumbers(merged) })}</p>
      {campaigns.length === 0 && <p className="muted">{t('merge.noScorecards')}</p>}
      {campaigns.map((campaign) => (
        <CampaignPreview key={campaign.campaign_id} campaign={campaign} items={items} />
      ))}
    </>
  );
}

function CampaignPreview({ campaign, items }: { campaign: MergeCampaign; items: Item[] }) {
  const { campaign_id, placement, into_placement, moved_results, conflicts } = campaign;
  const measurement = (code: string, result?: Result) => {
    const item = items.find((candidate) => candidate.code === code);
    const value = item ? formatMeasurement(item, result) : String(result?.value ?? '');
    return [value, result?.excuse?.reason, result && describeFirstResult(result, item)].filter(Boolean).join(' · ');
  };
  const moved = moved_results.map((result) => `${itemLabelByCode(items, result.item)} ${measurement(result.item, result)}`);
  const keptPlacement = into_placement ?? placement;
  return (
    <section className="merge-campaign">
      <h3>
        {campaign.campaign_name} <small className="muted">{keptPlacement && classLabel(keptPlacement)}</small>
      </h3>
      {placement && into_placement && classLabel(placement) !== classLabel(into_placement) && (
        <Notice tone="warning">
          {t('merge.classesDiffer', { dropped: classLabel(placement), kept: classLabel(into_placement) })}
        </Notice>
      )}
      {placement && into_placement && placement.sex !== into_placement.sex && (
        <Notice tone="warning">{t('merge.sexesDiffer')}</Notice>
      )}
      {moved.length > 0 && <p>{t('merge.moved', { results: formatList(moved) })}</p>}
      {moved.length + conflicts.length === 0 && <p className="muted">{t('merge.nothingDiffers')}</p>}
      {conflicts.length > 0 && <p>{t('merge.choose', { count: conflicts.length })}</p>}
      {conflicts.map(({ item, student_result, into_result }) => (
        <fieldset key={item} className="merge-conflict">
          <legend>{itemLabelByCode(items, item)}</legend>
          <Radio
            name={choiceField(campaign_id, item)}
            value="MERGE_SIDE_STUDENT"
            label={t('merge.fromMergedAway', { value: measurement(item, student_result) })}
            required
          />
          <Radio
            name={choiceField(campaign_id, item)}
            value="MERGE_SIDE_INTO"
            label={t('merge.fromRemaining', { value: measurement(item, into_result) })}
            required
          />
        </fieldset>
      ))}
    </section>
  );
}
