import { useState } from 'react';
import { api, ApiError, unwrap } from '../../api/client';
import { invalidateQueries, useSchools } from '../../api/queries';
import { otherSchoolLabel } from '../../domain/schools';
import type { ImportProblem, Job, TransferOutcome } from '../../generated/api';
import { t } from '../../i18n';
import { describeError, formatList } from '../../i18n/format';
import { unique } from '../../lib/unique';
import { FormButton } from '../../ui/buttons';
import type { FieldReader } from '../../ui/dialogs';
import { Input } from '../../ui/fields';
import { Notice } from '../../ui/states';

/** Names the schools that have the students of rejected rows, and offers to request all of those students. */
export function HeldRows({ job, problems }: { job: Job; problems: ImportProblem[] }) {
  const [outcomes, setOutcomes] = useState<TransferOutcome[]>();
  const knownSchools = useSchools().data;
  const held = problems.filter(({ code }) => code === 'HELD_BY_OTHER_SCHOOL');
  if (held.length === 0) return null;
  if (outcomes) return <Requested outcomes={outcomes} />;

  const schools = formatList(unique(held.map(({ params }) => otherSchoolLabel(params, knownSchools))));
  const request = async (field: FieldReader) => {
    const response = await unwrap(api.POST('/v1/transfers', { body: { import_job_id: job.id, reason: field('reason') } }));
    setOutcomes(response.outcomes);
    await invalidateQueries('transfers');
  };
  return (
    <Notice tone="warning">
      <strong>{t('takeOver.held', { count: held.length, schools })}</strong>
      <p>{t('takeOver.heldAdvice')}</p>
      {/* A dry run for a school that does not exist yet has no school to transfer the students to. */}
      {job.school_id > 0 && (
        <FormButton
          label={t('takeOver.requestAll', { count: held.length })}
          subtitle={t('takeOver.note', { school: schools })}
          submitLabel={t('takeOver.send')}
          onSubmit={request}
        >
          <Input label={t('takeOver.reason')} name="reason" maxLength={500} />
        </FormButton>
      )}
    </Notice>
  );
}

function Requested({ outcomes }: { outcomes: TransferOutcome[] }) {
  const refusals = outcomes.flatMap(({ student, error }) =>
    error ? [`${student?.name ?? ''} ${student?.national_no ?? ''} · ${describeError(ApiError.fromStatus(error)).text}`] : [],
  );
  const sent = outcomes.length - refusals.length;
  return (
    <>
      {sent > 0 && <Notice tone="success">{t('takeOver.sentForRows', { count: sent })}</Notice>}
      {refusals.length > 0 && (
        <Notice tone="danger">
          {t('takeOver.refused', { count: refusals.length })}
          <small>{refusals.join('\n')}</small>
        </Notice>
      )}
    </>
  );
}
