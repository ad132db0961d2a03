import { useState } from 'react';
import { api, unwrap } from '../../api/client';
import { invalidateQueries } from '../../api/queries';
import {
  LifetimeField,
  lifetimeOf,
  LinkLimitNotice,
  LinkRoleSelect,
  RevokeExistingField,
  type LinkRole,
} from '../../domain/links';
import { t } from '../../i18n';
import { classLabel } from '../../i18n/format';
import { FormDialog, type FieldReader } from '../../ui/dialogs';
import { ClassFields, useClassChoice, type Choice } from './ClassFields';
import { SlipsDialog, type Slips } from './SlipsDialog';

/** Issues a token to each student of a class, and shows their sign-in links on slips to print and hand out. */
export function ClassLinksDialog({ initial, onClose }: { initial: Choice; onClose: () => void }) {
  const state = useClassChoice(initial);
  const { selection, school } = state;
  const [role, setRole] = useState<LinkRole>('ROLE_STUDENT');
  const [slips, setSlips] = useState<Slips>();

  const issue = async (field: FieldReader) => {
    if (!selection || !school) return;
    const body = { ...selection, role, ttl: lifetimeOf(field), revoke_existing: !!field('revoke_existing') };
    const issued = await unwrap(api.POST('/v1/tokens:createForClass', { body }));
    setSlips({ ...issued, schoolName: school.name, className: classLabel(selection) });
    await invalidateQueries('tokens');
  };
  if (slips) return <SlipsDialog slips={slips} onClose={onClose} />;
  return (
    <FormDialog
      title={t('tokens.forClass')}
      subtitle={t('tokens.forClassNote')}
      submitLabel={t('create')}
      onSubmit={issue}
      keepOpen
      onClose={onClose}
    >
      <LinkLimitNotice />
      <ClassFields state={state} required />
      <LinkRoleSelect value={role} onChange={setRole} />
      <LifetimeField />
      {selection && <RevokeExistingField selection={{ ...selection, role }} />}
    </FormDialog>
  );
}
