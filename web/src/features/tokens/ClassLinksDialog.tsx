import { useState } from 'react';
import { encode } from 'uqr';
import { answer, api } from '../../api/client';
import { refetch, useCampaigns, useClasses, useSchools } from '../../api/queries';
import { signInLink } from '../../api/session';
import { LifeField, lifeOf } from '../../domain/IssueTokenDialog';
import { classKey, classOfKey, schoolOptions } from '../../domain/options';
import type { StudentToken } from '../../generated/api';
import { t } from '../../i18n';
import { className } from '../../i18n/format';
import { Dialog, FormDialog, type Fields } from '../../ui/dialogs';
import { Select } from '../../ui/fields';
import { Icon } from '../../ui/Icon';
import { Failure } from '../../ui/states';

/** Issues a token to each student of a class, and shows them as slips to print and hand out. */
export function ClassLinks({ onClose }: { onClose: () => void }) {
  const campaigns = useCampaigns().data ?? [];
  const schools = useSchools().data ?? [];
  const [chosen, choose] = useState<{ campaign?: number; school?: number }>({});
  const campaign_id = chosen.campaign ?? campaigns[0]?.id ?? 0;
  const school_id = chosen.school ?? schools[0]?.id ?? 0;
  const classes = useClasses(campaign_id, school_id);
  const [tokens, setTokens] = useState<StudentToken[]>();

  const issue = async (field: Fields) => {
    const { grade, class: class_name } = classOfKey(field('class'));
    setTokens(
      (
        await answer(
          api.POST('/v1/tokens:createForClass', { body: { campaign_id, school_id, grade, class_name, ttl: lifeOf(field) } }),
        )
      ).tokens,
    );
    await refetch('tokens');
  };
  if (tokens) return <Slips tokens={tokens} onClose={onClose} />;
  return (
    <FormDialog
      title={t('tokens.forClass')}
      lead={t('tokens.forClassNote')}
      submit={t('create')}
      onSubmit={issue}
      onDone={() => undefined}
      onClose={onClose}
    >
      <Select
        label={t('campaign')}
        value={campaign_id}
        options={campaigns.map(({ id, name }) => [id, name])}
        onChange={(campaign) => choose({ ...chosen, campaign })}
      />
      <Select
        label={t('school')}
        value={school_id}
        options={schoolOptions(schools)}
        onChange={(school) => choose({ ...chosen, school })}
      />
      <Select
        label={t('class')}
        name="class"
        required
        options={[
          ['', t('choose')],
          ...(classes.data ?? []).map((c) => [classKey(c.grade, c.class_name), className(c)] as const),
        ]}
      />
      <Failure error={classes.error} retry={classes.refetch} />
      <LifeField />
    </FormDialog>
  );
}

function Slips({ tokens, onClose }: { tokens: StudentToken[]; onClose: () => void }) {
  return (
    <Dialog title={t('tokens.forClass')} lead={t('tokens.printOnce')} wide onClose={onClose}>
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
