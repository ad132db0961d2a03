import { useState } from 'react';
import { roles, useAbilities } from '../../api/abilities';
import { IssueTokenDialog } from '../../domain/IssueTokenDialog';
import { LinkLimitNotice, linkRoles, RevokeLinksDialog } from '../../domain/links';
import { schoolLabel } from '../../domain/schools';
import type { Role } from '../../generated/api';
import { t } from '../../i18n';
import { classLabel } from '../../i18n/format';
import { useDebounced } from '../../lib/useDebounced';
import { DialogButton } from '../../ui/buttons';
import { Input, Select } from '../../ui/fields';
import { Page } from '../../ui/layout';
import { ClassFields, useClassChoice } from './ClassFields';
import { ClassLinksDialog } from './ClassLinksDialog';
import { TokenTable } from './TokenTable';

export function TokensPage() {
  const { isAdmin } = useAbilities();
  const state = useClassChoice({}, isAdmin);
  const { school, schools, selection, choice } = state;
  const [role, setRole] = useState<Role>('ROLE_UNSPECIFIED');
  const [name, setName] = useState('');
  const student_name = useDebounced(name.trim());
  const isStaffRole = role !== 'ROLE_UNSPECIFIED' && !linkRoles.some((linkRole) => linkRole === role);
  const kind = school ? 'TOKEN_KIND_LINK' : 'TOKEN_KIND_UNSPECIFIED';
  return (
    <Page
      title={t('nav.tokens')}
      subtitle={t(isAdmin ? 'tokens.subtitle' : 'tokens.linksSubtitle')}
      actions={
        <>
          <DialogButton label={t('tokens.forClass')} icon="print" variant={isAdmin ? undefined : 'primary'}>
            {(close) => <ClassLinksDialog initial={choice} onClose={close} />}
          </DialogButton>
          {isAdmin && (
            <DialogButton label={t('tokens.new')} icon="add" variant="primary">
              {(close) => <IssueTokenDialog onClose={close} />}
            </DialogButton>
          )}
        </>
      }
    >
      <LinkLimitNotice />
      <div className="filters">
        <Select<Role>
          label={t('tokens.role')}
          value={role}
          options={(['ROLE_UNSPECIFIED', ...(isAdmin ? roles : linkRoles)] as const).map((option) => [
            option,
            t(`role.${option}`),
          ])}
          onChange={setRole}
        />
        {!isStaffRole && (
          <>
            <ClassFields state={state} />
            <Input
              label={t(school ? 'tokens.studentName' : 'tokens.wholeStudentName')}
              type="search"
              maxLength={100}
              value={name}
              onChange={(event) => setName(event.target.value)}
            />
            {selection && (
              <DialogButton label={t('tokens.revokeClass')}>
                {(close) => (
                  <RevokeLinksDialog
                    name={`${schoolLabel(school, schools)} · ${classLabel(selection)}`}
                    selection={{ ...selection, role }}
                    onClose={close}
                  />
                )}
              </DialogButton>
            )}
          </>
        )}
      </div>
      {(isAdmin || school) && (
        <TokenTable filter={isStaffRole ? { role } : { role, kind, school_id: school?.id, ...selection, student_name }} />
      )}
    </Page>
  );
}
