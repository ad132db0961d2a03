import { useState } from 'react';
import { useAbilities } from '../../api/abilities';
import { api, newRequestId, unwrap } from '../../api/client';
import { invalidateQueries } from '../../api/queries';
import { DeleteDialog } from '../../domain/deletion';
import { followJob } from '../../domain/FollowedJob';
import type { CorrectSchoolRegionResponse, School } from '../../generated/api';
import { t } from '../../i18n';
import { formatList, formatNumber } from '../../i18n/format';
import { FormDialog, type FieldReader } from '../../ui/dialogs';
import { Facts, FromTo } from '../../ui/Facts';
import { Checkbox, Input } from '../../ui/fields';
import { PreviewDialog } from '../../ui/PreviewDialog';
import { Notice } from '../../ui/states';
import { RegionSelect } from './RegionSelect';

export function CreateSchoolDialog({ onClose }: { onClose: () => void }) {
  const { isAdmin } = useAbilities();
  const [request_id] = useState(newRequestId);
  const create = async (field: FieldReader) => {
    await unwrap(
      api.POST('/v1/schools', { body: { code: field('code'), name: field('name'), region: field('region'), request_id } }),
    );
    await invalidateQueries('schools');
  };
  return (
    <FormDialog title={t('schools.new')} submitLabel={t('create')} onSubmit={create} onClose={onClose}>
      <Input label={t('schools.code')} hint={t('schools.codeHint')} name="code" required />
      <Input label={t('name')} name="name" required />
      {isAdmin ? <Input label={t('region')} name="region" list="regions" /> : <RegionSelect label={t('region')} />}
    </FormDialog>
  );
}

interface Props {
  school: School;
  onClose: () => void;
}

export function DeleteSchoolDialog({ school, onClose }: Props) {
  const path = { school_id: school.id };
  return (
    <DeleteDialog
      subject="school"
      record={school}
      sendDelete={(query) => unwrap(api.DELETE('/v1/schools/{school_id}', { params: { path, query } }))}
      renderPreview={({ hidden, students, tokens, campaigns }) => (
        <>
          <Facts
            rows={[
              [t('delete.students'), formatNumber(Number(students))],
              [t('nav.campaigns'), formatNumber(campaigns.length)],
              [t('schools.lostTokens'), formatNumber(tokens)],
            ]}
          />
          {hidden ? <Notice tone="warning">{t('schools.hideNote')}</Notice> : <p>{t('schools.deleteEmpty')}</p>}
        </>
      )}
      onClose={onClose}
    />
  );
}

/** Moves a school for campaigns to come. Only an administrator can correct past ones. */
export function MoveSchoolDialog({ school, onClose }: Props) {
  const move = async (field: FieldReader) => {
    const params = { path: { school_id: school.id } };
    await unwrap(api.PATCH('/v1/schools/{school_id}', { params, body: { region: field('region') } }));
    await invalidateQueries('schools');
  };
  return (
    <FormDialog
      title={t('schools.correctRegion')}
      subtitle={`${school.name} · ${school.code}`}
      submitLabel={t('save')}
      onSubmit={move}
      onClose={onClose}
    >
      <RegionSelect label={t('region')} defaultValue={school.region} />
      <p className="muted">{t('schools.moveNote')}</p>
    </FormDialog>
  );
}

const campaignField = (id: number) => `campaign/${id}`;

export function CorrectRegionDialog({ school, onClose }: Props) {
  const params = { path: { school_id: school.id } };
  const route = '/v1/schools/{school_id}:correctRegion';
  const loadPreview = (field: FieldReader) =>
    unwrap(api.POST(route, { params, body: { region: field('region'), all_campaigns: true, dry_run: true } }));
  const correct = async (field: FieldReader, { region, campaigns }: CorrectSchoolRegionResponse) => {
    const campaign_ids = campaigns.map(({ campaign_id }) => campaign_id).filter((id) => field(campaignField(id)));
    const { job } = await unwrap(api.POST(route, { params, body: { region, campaign_ids, reason: field('reason') } }));
    onClose();
    if (job) followJob(job.id);
  };
  return (
    <PreviewDialog
      title={t('schools.correctRegion')}
      subtitle={`${school.name} · ${school.code}`}
      submitLabel={t('schools.correctRegion')}
      loadPreview={loadPreview}
      renderPreview={(preview) => <RegionPreview school={school} preview={preview} />}
      onSubmit={correct}
      onClose={onClose}
    >
      <Input label={t('schools.rightRegion')} name="region" list="regions" defaultValue={school.region} />
      <Input label={t('optionalReason')} name="reason" maxLength={500} />
    </PreviewDialog>
  );
}

function RegionPreview({ school, preview: { region, campaigns } }: { school: School; preview: CorrectSchoolRegionResponse }) {
  const regionLabel = (name: string) => name || t('notGiven');
  const toCorrect = campaigns
    .map((campaign) => ({ ...campaign, others: Object.entries(campaign.regions).filter(([name]) => name !== region) }))
    .filter(({ others }) => others.length > 0);
  return (
    <>
      <p>
        <FromTo from={regionLabel(school.region)} to={regionLabel(region)} />
      </p>
      {toCorrect.length === 0 ? (
        <p className="muted">{t('schools.noCampaignToCorrect')}</p>
      ) : (
        <fieldset className="one-column">
          <legend>{t('schools.chooseCampaigns')}</legend>
          {toCorrect.map(({ campaign_id, campaign_name, others }) => (
            <Checkbox
              key={campaign_id}
              name={campaignField(campaign_id)}
              label={t('schools.campaignCounts', {
                campaign: campaign_name,
                counts: formatList(
                  others.map(([name, count]) => t('schools.regionCount', { count: Number(count), region: regionLabel(name) })),
                ),
              })}
              defaultChecked
            />
          ))}
          <small className="muted">{t('schools.chooseCampaignsHint')}</small>
        </fieldset>
      )}
    </>
  );
}
