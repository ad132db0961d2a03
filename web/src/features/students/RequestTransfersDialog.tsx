import { useState } from 'react';
import { useAbilities } from '../../api/abilities';
import { api, ApiError, unwrap } from '../../api/client';
import { invalidateQueries, useCampaigns, useDefaultCampaignId, useSchools } from '../../api/queries';
import { maxTransfers } from '../../api/students';
import { schoolOptions } from '../../domain/options';
import type { RequestedStudent, TransferOutcome } from '../../generated/api';
import { t } from '../../i18n';
import { Dialog, FormDialog, type FieldReader } from '../../ui/dialogs';
import { Input, Select, Tabs, TextArea } from '../../ui/fields';
import { Notice } from '../../ui/states';
import { Refusals } from './Refusals';

/** Reads a student from each line: a national number, a name, and perhaps a class. Cells pasted from Excel have tabs. */
function parseStudents(text: string): RequestedStudent[] {
  return text
    .split('\n')
    .map((line) => line.trim())
    .filter(Boolean)
    .map((line) => {
      const separator = /[\t,，]/.test(line) ? /[\t,，]/ : /\s+/;
      const [national_no = '', name = '', class_name = ''] = line.split(separator).map((cell) => cell.trim());
      return { national_no, name, class_name, local_no: '' };
    });
}

interface Props {
  /** The new school, or 0 if an admin has yet to choose it. */
  school: number;
  onRequested: () => void;
  onClose: () => void;
}

export function RequestTransfersDialog({ school, onRequested, onClose }: Props) {
  const { hasSeveralSchools, withRecords } = useAbilities();
  const schools = withRecords(useSchools().data ?? []);
  const openCampaigns = useCampaigns().data?.filter(({ locked, spot_check_of_id }) => !locked && !spot_check_of_id);
  const defaultCampaign = useDefaultCampaignId();
  const [mode, setMode] = useState<'one' | 'several'>('one');
  const [outcomes, setOutcomes] = useState<TransferOutcome[]>();
  const request = async (field: FieldReader) => {
    const students =
      mode === 'several'
        ? parseStudents(field('students'))
        : [{ national_no: field('national_no'), name: field('name'), class_name: field('class_name'), local_no: '' }];
    if (students.length > maxTransfers) throw new ApiError('TOO_MANY_TRANSFERS', '', false, { limit: String(maxTransfers) });
    const body = {
      campaign_id: Number(field('campaign')),
      school_id: Number(field('school')) || school,
      students,
      reason: field('reason'),
    };
    const response = await unwrap(api.POST('/v1/transfers', { body }));
    // The form stays open after a single student is refused, so that the mistake can be corrected.
    const error = response.outcomes[0]?.error;
    if (error && students.length === 1) throw ApiError.fromStatus(error);
    await invalidateQueries('transfers');
    setOutcomes(response.outcomes);
    onRequested();
  };
  if (outcomes) return <OutcomesDialog outcomes={outcomes} onClose={onClose} />;
  return (
    <FormDialog
      title={t('transfers.request')}
      subtitle={t('transfers.requestNote')}
      submitLabel={t('transfers.send')}
      submitDisabled={!openCampaigns?.length}
      onSubmit={request}
      keepOpen
      onClose={onClose}
    >
      <div>
        <Tabs
          label={t('students')}
          value={mode}
          options={[
            ['one', t('transfers.one')],
            ['several', t('transfers.several')],
          ]}
          onChange={setMode}
        />
      </div>
      {mode === 'one' ? (
        <>
          <Input label={t('field.national_no')} name="national_no" required />
          <div className="field-row">
            <Input label={t('field.name')} name="name" required />
            <Input label={t('transfers.newClass')} name="class_name" />
          </div>
        </>
      ) : (
        <TextArea label={t('transfers.list')} hint={t('transfers.listHint')} name="students" rows={6} required />
      )}
      {hasSeveralSchools && (
        <Select<string | number>
          label={t('transfers.to')}
          name="school"
          required
          defaultValue={school || ''}
          options={[['', t('choose')], ...schoolOptions(schools)]}
        />
      )}
      {openCampaigns?.length === 0 && <Notice tone="warning">{t('transfers.noOpenCampaign')}</Notice>}
      {!!openCampaigns?.length && (
        <Select
          label={t('campaign')}
          hint={t('transfers.campaignHint')}
          name="campaign"
          defaultValue={defaultCampaign}
          options={openCampaigns.map(({ id, name }) => [id, name])}
        />
      )}
      <Input label={t('transfers.message')} name="reason" maxLength={500} />
    </FormDialog>
  );
}

function OutcomesDialog({ outcomes, onClose }: { outcomes: TransferOutcome[]; onClose: () => void }) {
  const count = outcomes.filter(({ transfer }) => transfer).length;
  const refusals = outcomes.flatMap(({ student, error }) =>
    error ? [{ student: `${student?.name ?? ''} ${student?.national_no ?? ''}`, error }] : [],
  );
  return (
    <Dialog title={t('transfers.request')} onClose={onClose}>
      {count > 0 && <Notice tone="success">{t('transfers.requested', { count })}</Notice>}
      <Refusals refusals={refusals} />
      <footer>
        <button type="button" className="primary" onClick={onClose}>
          {t('job.acknowledge')}
        </button>
      </footer>
    </Dialog>
  );
}
