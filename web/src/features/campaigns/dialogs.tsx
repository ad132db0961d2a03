import { useState } from 'react';
import { api, newRequestId, unwrap } from '../../api/client';
import { invalidateQueries } from '../../api/queries';
import { DeleteDialog } from '../../domain/deletion';
import { followJob } from '../../domain/FollowedJob';
import type { Campaign, CampaignWarning } from '../../generated/api';
import { findMessage, t } from '../../i18n';
import { formatDate, formatNumber } from '../../i18n/format';
import { FormDialog, type FieldReader } from '../../ui/dialogs';
import { Facts } from '../../ui/Facts';
import { Checkbox, Input } from '../../ui/fields';
import { Notice } from '../../ui/states';
import { StandardSelect } from './StandardSelect';

/** The server's warnings about the date that was typed. */
interface DateDoubts {
  date: string;
  warnings: CampaignWarning[];
}

interface DateFieldProps {
  defaultValue?: string;
  hint: string;
  doubts?: DateDoubts;
  onChange: () => void;
}

/** A date field. While there are doubts about the date, the form needs a tick that confirms it. */
function DateField({ doubts, ...input }: DateFieldProps) {
  return (
    <>
      <Input label={t('date')} name="date" type="date" max="9999-12-31" required {...input} />
      {doubts && <DateDoubtsNotice doubts={doubts} />}
    </>
  );
}

export function DateDoubtsNotice({ doubts }: { doubts: DateDoubts }) {
  return (
    <Notice tone="warning">
      {doubts.warnings.map(({ reason, localized_message }) => (
        <p key={reason}>{findMessage('campaignWarning', reason, { date: formatDate(doubts.date) }) ?? localized_message}</p>
      ))}
      <Checkbox label={t('campaigns.dateIsRight')} required />
    </Notice>
  );
}

export function DeadlineField({ defaultValue }: { defaultValue?: string }) {
  return (
    <Input
      label={t('submissions.deadline')}
      hint={t('submissions.deadlineHint')}
      name="deadline"
      type="date"
      max="9999-12-31"
      defaultValue={defaultValue}
    />
  );
}

export function CreateCampaignDialog({ defaultStandard, onClose }: { defaultStandard?: string; onClose: () => void }) {
  const [request_id] = useState(newRequestId);
  const [doubts, setDoubts] = useState<DateDoubts>();
  const create = async (field: FieldReader) => {
    const body = { name: field('name'), date: field('date'), deadline: field('deadline'), standard: field('standard') };
    if (!doubts) {
      const { date, warnings } = await unwrap(api.POST('/v1/campaigns', { body: { ...body, dry_run: true } }));
      if (warnings.length > 0) {
        setDoubts({ date, warnings });
        return;
      }
    }
    await unwrap(api.POST('/v1/campaigns', { body: { ...body, request_id } }));
    await invalidateQueries('campaigns');
    onClose();
  };
  return (
    <FormDialog title={t('campaigns.new')} submitLabel={t('create')} onSubmit={create} keepOpen onClose={onClose}>
      <Input label={t('name')} name="name" required />
      <DateField hint={t('campaigns.dateHint')} doubts={doubts} onChange={() => setDoubts(undefined)} />
      <DeadlineField />
      <StandardSelect defaultStandard={defaultStandard} />
    </FormDialog>
  );
}

export function EditCampaignDialog({ campaign, onClose }: { campaign: Campaign; onClose: () => void }) {
  const [doubts, setDoubts] = useState<DateDoubts>();
  const params = { path: { campaign_id: campaign.id } };
  const save = async (field: FieldReader) => {
    const body = {
      name: field('name'),
      date: field('date') === campaign.date ? undefined : field('date'),
      deadline: field('deadline'),
      reason: field('reason'),
    };
    if (body.date && !doubts) {
      const { date, warnings } = await unwrap(
        api.PATCH('/v1/campaigns/{campaign_id}', { params, body: { ...body, dry_run: true } }),
      );
      if (warnings.length > 0) {
        setDoubts({ date, warnings });
        return;
      }
    }
    const { date_job_id } = await unwrap(api.PATCH('/v1/campaigns/{campaign_id}', { params, body }));
    await invalidateQueries('campaigns');
    onClose();
    if (Number(date_job_id) > 0) followJob(date_job_id);
  };
  return (
    <FormDialog title={t('campaigns.edit')} submitLabel={t('save')} onSubmit={save} keepOpen onClose={onClose}>
      <Input label={t('name')} name="name" defaultValue={campaign.name} required />
      <DateField
        defaultValue={campaign.date}
        hint={t('campaigns.correctDateHint')}
        doubts={doubts}
        onChange={() => setDoubts(undefined)}
      />
      {!campaign.spot_check_of_id && <DeadlineField defaultValue={campaign.deadline} />}
      <Input label={t('optionalReason')} name="reason" maxLength={500} />
    </FormDialog>
  );
}

export function DeleteCampaignDialog({ campaign, onClose }: { campaign: Campaign; onClose: () => void }) {
  const path = { campaign_id: campaign.id };
  return (
    <DeleteDialog
      subject="campaign"
      record={campaign}
      sendDelete={(query) => unwrap(api.DELETE('/v1/campaigns/{campaign_id}', { params: { path, query } }))}
      renderPreview={({ hidden, schools, scorecards, results, counts_truncated }) => {
        if (!hidden) return <p>{t('campaigns.deleteEmpty')}</p>;
        const count = (value: number | string) => formatNumber(Number(value)) + (counts_truncated ? '+' : '');
        return (
          <>
            <Facts
              rows={[
                [t('nav.schools'), count(schools)],
                [t('delete.students'), count(scorecards)],
                [t('nav.results'), count(results)],
              ]}
            />
            <Notice tone="warning">{t('campaigns.hideNote')}</Notice>
          </>
        );
      }}
      onClose={onClose}
    />
  );
}
