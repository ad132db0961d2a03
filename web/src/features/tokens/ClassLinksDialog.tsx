import { useState } from 'react';
import { encode } from 'uqr';
import { api, unwrap } from '../../api/client';
import { invalidateQueries, useCampaigns, useDefaultCampaignId, useClasses, useSchools } from '../../api/queries';
import { signInLink } from '../../api/session';
import { LifetimeField, lifetimeOf } from '../../domain/IssueTokenDialog';
import { classKey, parseClassKey, schoolOptions } from '../../domain/options';
import type { StudentToken } from '../../generated/api';
import { t } from '../../i18n';
import { classLabel } from '../../i18n/format';
import { Dialog, FormDialog, type FieldReader } from '../../ui/dialogs';
import { Select } from '../../ui/fields';
import { Icon } from '../../ui/Icon';
import { ErrorNotice } from '../../ui/states';

/** Issues a token to each student of a class, and shows their sign-in links on slips to print and hand out. */
export function ClassLinksDialog({ onClose }: { onClose: () => void }) {
  const campaigns = useCampaigns().data ?? [];
  const defaultCampaign = useDefaultCampaignId();
  const schools = useSchools().data ?? [];
  const [selected, setSelected] = useState<{ campaign?: number; school?: number }>({});
  const campaign_id = selected.campaign ?? defaultCampaign;
  const school_id = selected.school ?? schools[0]?.id ?? 0;
  const classes = useClasses(campaign_id, school_id);
  const [tokens, setTokens] = useState<StudentToken[]>();

  const issue = async (field: FieldReader) => {
    const { grade, class: class_name } = parseClassKey(field('class'));
    setTokens(
      (
        await unwrap(
          api.POST('/v1/tokens:createForClass', { body: { campaign_id, school_id, grade, class_name, ttl: lifetimeOf(field) } }),
        )
      ).tokens,
    );
    await invalidateQueries('tokens');
  };
  if (tokens) return <PrintableSlipsDialog tokens={tokens} onClose={onClose} />;
  return (
    <FormDialog
      title={t('tokens.forClass')}
      subtitle={t('tokens.forClassNote')}
      submitLabel={t('create')}
      onSubmit={issue}
      keepOpen
      onClose={onClose}
    >
      <Select
        label={t('campaign')}
        value={campaign_id}
        options={campaigns.map(({ id, name }) => [id, name])}
        onChange={(campaign) => setSelected({ ...selected, campaign })}
      />
      <Select
        label={t('school')}
        value={school_id}
        options={schoolOptions(schools)}
        onChange={(school) => setSelected({ ...selected, school })}
      />
      <Select
        label={t('class')}
        name="class"
        required
        options={[
          ['', t('choose')],
          ...(classes.data ?? []).map(
            (schoolClass) => [classKey(schoolClass.grade, schoolClass.class_name), classLabel(schoolClass)] as const,
          ),
        ]}
      />
      <ErrorNotice error={classes.error} retry={classes.refetch} />
      <LifetimeField />
    </FormDialog>
  );
}

function PrintableSlipsDialog({ tokens, onClose }: { tokens: StudentToken[]; onClose: () => void }) {
  return (
    <Dialog title={t('tokens.forClass')} subtitle={t('tokens.printOnce')} wide onClose={onClose}>
      <div className="no-print">
        <button type="button" className="primary" onClick={() => print()}>
          <Icon name="print" />
          {t('print')}
        </button>
      </div>
      <ul className="slips">
        {tokens.map(({ student_name, student_no, token }) => (
          <li key={student_no}>
            <QRCode text={signInLink(token?.secret ?? '')} />
            <div>
              <strong>{student_name}</strong>
              <small>{student_no}</small>
              <small>{t('tokens.slip')}</small>
              <code>{signInLink(token?.secret ?? '')}</code>
            </div>
          </li>
        ))}
      </ul>
    </Dialog>
  );
}

function QRCode({ text }: { text: string }) {
  const { size, data } = encode(text, { ecc: 'M', border: 2 });
  const squares = data.flatMap((row, y) => row.map((dark, x) => (dark ? `M${x} ${y}h1v1h-1z` : '')));
  return (
    <svg viewBox={`0 0 ${size} ${size}`} shapeRendering="crispEdges" aria-hidden="true">
      <path d={squares.join('')} />
    </svg>
  );
}
