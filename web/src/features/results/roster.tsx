import { api, ApiError, unwrap } from '../../api/client';
import { invalidateQueries } from '../../api/queries';
import { gradeOptions, sexOptions } from '../../domain/options';
import type { Campaign, Placement, Scorecard, Sex, Standard } from '../../generated/api';
import { t } from '../../i18n';
import { FormButton } from '../../ui/buttons';
import { type FieldReader } from '../../ui/dialogs';
import { Input, Select } from '../../ui/fields';
import { rememberWrite } from './scorecards';

function PlacementFields({ standard, defaults }: { standard: Standard; defaults: Partial<Placement> }) {
  return (
    <div className="field-row">
      <Select
        label={t('grade')}
        name="grade"
        required
        defaultValue={defaults.grade || ''}
        options={[['', ''], ...gradeOptions(standard)]}
      />
      <Input label={t('class')} name="class_name" defaultValue={defaults.class_name} />
      <Select label={t('sex')} name="sex" required defaultValue={defaults.sex ?? ''} options={[['', ''], ...sexOptions()]} />
    </div>
  );
}

const placementOf = (field: FieldReader) => ({
  grade: Number(field('grade')),
  class_name: field('class_name'),
  sex: field('sex') as Sex,
});

async function refreshRoster(changed: Scorecard) {
  rememberWrite(changed);
  await invalidateQueries('scorecards');
  await invalidateQueries('classes');
}

interface AddProps {
  campaign: Campaign;
  standard: Standard;
  placement: Pick<Placement, 'school_id' | 'grade' | 'class_name'>;
}

export function AddStudent({ campaign, standard, placement }: AddProps) {
  const { school_id } = placement;
  const add = async (field: FieldReader) => {
    const [national_no, local_no, name] = [field('national_no'), field('local_no'), field('name')];
    // Look for an existing student first, so that one from an earlier year keeps their history.
    const studentNumber = national_no ? { national_no } : { local_no };
    const existing =
      national_no || local_no
        ? (await unwrap(api.GET('/v1/students', { params: { query: { school_id, ...studentNumber } } }))).students[0]
        : undefined;
    if (existing?.name && existing.name !== name) throw new ApiError('NAME_DIFFERS', existing.name);
    const student = existing ?? (await unwrap(api.POST('/v1/students', { body: { school_id, national_no, local_no, name } })));
    const body = { student_id: student.id, placement: { school_id, region: '', ...placementOf(field) } };
    await refreshRoster(
      await unwrap(api.POST('/v1/campaigns/{campaign_id}/scorecards', { params: { path: { campaign_id: campaign.id } }, body })),
    );
  };
  return (
    <FormButton label={t('roster.add')} icon="add" subtitle={t('roster.addNote')} disabled={campaign.locked} onSubmit={add}>
      <Input label={t('field.name')} name="name" required />
      <div className="field-row">
        <Input label={t('field.national_no')} name="national_no" />
        <Input label={t('field.local_no')} name="local_no" />
      </div>
      <PlacementFields standard={standard} defaults={placement} />
    </FormButton>
  );
}

export function EditScorecard({ scorecard, standard }: { scorecard: Scorecard; standard: Standard }) {
  const route = '/v1/campaigns/{campaign_id}/scorecards/{student_id}';
  const path = { campaign_id: scorecard.campaign_id, student_id: scorecard.student_id };
  const { revision } = scorecard;
  const correct = async (field: FieldReader) => {
    const body = { revision, student_name: field('name'), reason: field('reason'), ...placementOf(field) };
    await refreshRoster(await unwrap(api.PATCH(route, { params: { path }, body })));
  };
  const remove = async (field: FieldReader) => {
    await refreshRoster(await unwrap(api.DELETE(route, { params: { path, query: { revision, reason: field('reason') } } })));
  };
  return (
    <FormButton
      label={t('roster.edit')}
      icon="edit"
      variant="iconOnly"
      subtitle={`${scorecard.student_no} · ${t('roster.editNote')}`}
      submitLabel={t('save')}
      onSubmit={correct}
      extraButton={
        <FormButton
          label={t('roster.remove')}
          variant="quiet"
          subtitle={t('roster.removeNote', { name: scorecard.student_name })}
          danger
          onSubmit={remove}
        >
          <Input label={t('reason')} name="reason" maxLength={500} required />
        </FormButton>
      }
    >
      <Input label={t('field.name')} name="name" defaultValue={scorecard.student_name} />
      <PlacementFields standard={standard} defaults={scorecard.placement ?? {}} />
      <Input label={t('reason')} name="reason" maxLength={500} required />
    </FormButton>
  );
}
