import { answer, api, ApiError } from '../../api/client';
import { refetch } from '../../api/queries';
import { gradeOptions, sexOptions } from '../../domain/options';
import type { Campaign, Placement, Scorecard, Sex, Standard } from '../../generated/api';
import { t } from '../../i18n';
import { FormButton, type Fields } from '../../ui/dialogs';
import { Input, Select } from '../../ui/fields';
import { noteWrite } from './scorecards';

function PlacementFields({ standard, given }: { standard: Standard; given: Partial<Placement> }) {
  return (
    <div className="field-row">
      <Select
        label={t('grade')}
        name="grade"
        required
        defaultValue={given.grade || ''}
        options={[['', ''], ...gradeOptions(standard)]}
      />
      <Input label={t('class')} name="class_name" defaultValue={given.class_name} />
      <Select label={t('sex')} name="sex" required defaultValue={given.sex ?? ''} options={[['', ''], ...sexOptions()]} />
    </div>
  );
}

const placementOf = (field: Fields) => ({
  grade: Number(field('grade')),
  class_name: field('class_name'),
  sex: field('sex') as Sex,
});

async function showRoster(changed: Scorecard) {
  noteWrite(changed);
  await refetch('scorecards');
  await refetch('classes');
}

interface AddProps {
  campaign: Campaign;
  standard: Standard;
  place: Pick<Placement, 'school_id' | 'grade' | 'class_name'>;
}

export function AddStudent({ campaign, standard, place }: AddProps) {
  const { school_id } = place;
  const add = async (field: Fields) => {
    const [national_no, local_no, name] = [field('national_no'), field('local_no'), field('name')];
    // A student from an earlier year keeps their history.
    const number = national_no ? { national_no } : { local_no };
    const known =
      national_no || local_no
        ? (await answer(api.GET('/v1/students', { params: { query: { school_id, ...number } } }))).students[0]
        : undefined;
    if (known?.name && known.name !== name) throw new ApiError('NAME_DIFFERS', known.name);
    const student = known ?? (await answer(api.POST('/v1/students', { body: { school_id, national_no, local_no, name } })));
    const body = { student_id: student.id, placement: { school_id, region: '', ...placementOf(field) } };
    await showRoster(
      await answer(api.POST('/v1/campaigns/{campaign_id}/scorecards', { params: { path: { campaign_id: campaign.id } }, body })),
    );
  };
  return (
    <FormButton label={t('roster.add')} icon="add" lead={t('roster.addNote')} disabled={campaign.locked} onSubmit={add}>
      <Input label={t('field.name')} name="name" required />
      <div className="field-row">
        <Input label={t('field.national_no')} name="national_no" />
        <Input label={t('field.local_no')} name="local_no" />
      </div>
      <PlacementFields standard={standard} given={place} />
    </FormButton>
  );
}

export function EditScorecard({ card, standard }: { card: Scorecard; standard: Standard }) {
  const route = '/v1/campaigns/{campaign_id}/scorecards/{student_id}';
  const path = { campaign_id: card.campaign_id, student_id: card.student_id };
  const { revision } = card;
  const correct = async (field: Fields) => {
    const body = { revision, student_name: field('name'), reason: field('reason'), ...placementOf(field) };
    await showRoster(await answer(api.PATCH(route, { params: { path }, body })));
  };
  const remove = async (field: Fields) => {
    await showRoster(await answer(api.DELETE(route, { params: { path, query: { revision, reason: field('reason') } } })));
  };
  return (
    <FormButton
      label={t('roster.edit')}
      icon="edit"
      look="bare"
      lead={`${card.student_no} · ${t('roster.editNote')}`}
      submit={t('save')}
      onSubmit={correct}
      aside={
        <FormButton
          label={t('roster.remove')}
          look="quiet"
          lead={t('roster.removeNote', { name: card.student_name })}
          danger
          onSubmit={remove}
        >
          <Input label={t('reason')} name="reason" maxLength={500} required />
        </FormButton>
      }
    >
      <Input label={t('field.name')} name="name" defaultValue={card.student_name} />
      <PlacementFields standard={standard} given={card.placement ?? {}} />
      <Input label={t('reason')} name="reason" maxLength={500} required />
    </FormButton>
  );
}
