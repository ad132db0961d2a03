import { useQuery } from '@tanstack/react-query';
import { useAbilities } from '../api/abilities';
import { api, unwrap } from '../api/client';
import { invalidateQueries, useCaller } from '../api/queries';
import type { RevokeStudentTokensRequest } from '../generated/api';
import { t } from '../i18n';
import { FormDialog, type FieldReader } from '../ui/dialogs';
import { Checkbox, Input, Select } from '../ui/fields';
import { ErrorNotice, Notice, WithQuery } from '../ui/states';

/** Returns a function that makes a sign-in link. The token is in the fragment, which never reaches a server or its logs. */
export function useSignInLink() {
  const address = useCaller().public_url || location.origin;
  return (secret: string) => `${address}/#token=${secret}`;
}

/** Warns that links will have an address that works only on this computer. */
export function LocalAddressNotice() {
  const isLocal = !useCaller().public_url && /^(localhost|127\.[\d.]+|\[::1\])$/.test(location.hostname);
  return isLocal && <Notice tone="warning">{t('tokens.localAddress', { address: location.origin })}</Notice>;
}

/** Says which years a link will show, unless it shows them all. */
export function LinkLimitNotice() {
  const { isAdmin, mayManageSchools } = useAbilities();
  return !isAdmin && <Notice>{t(mayManageSchools ? 'tokens.limitedToRegion' : 'tokens.limitedToSchool')}</Notice>;
}

export function LifetimeField() {
  return <Input label={t('tokens.days')} name="days" type="number" min={1} max={5 * 365} defaultValue={180} required />;
}

export const lifetimeOf = (field: FieldReader) => `${Number(field('days')) * 24 * 60 * 60}s`;

export const linkRoles = ['ROLE_STUDENT', 'ROLE_GUARDIAN'] as const;
export type LinkRole = (typeof linkRoles)[number];

export function LinkRoleSelect(props: { value: LinkRole; onChange: (role: LinkRole) => void }) {
  return <Select label={t('tokens.for')} options={linkRoles.map((role) => [role, t(`role.${role}`)])} {...props} />;
}

const revoke = (body: RevokeStudentTokensRequest) => unwrap(api.POST('/v1/tokens:revokeForStudents', { body }));

const useValidLinks = (selection: RevokeStudentTokensRequest) =>
  useQuery({ queryKey: ['tokens', 'valid', selection], queryFn: () => revoke({ ...selection, validate_only: true }), gcTime: 0 });

/** Offers to end the links that new ones would replace, if there are any. The form reads it as `revoke_existing`. */
export function RevokeExistingField({ selection }: { selection: RevokeStudentTokensRequest }) {
  const { data, error, refetch } = useValidLinks(selection);
  if (!data?.token_count) return <ErrorNotice error={error} retry={refetch} />;
  return <Checkbox name="revoke_existing" label={t('tokens.revokeExisting', { count: data.token_count })} />;
}

interface RevokeLinksProps {
  /** The student's or the class's name. */
  name: string;
  selection: RevokeStudentTokensRequest;
  onClose: () => void;
}

/** Counts the valid links of a student or a class, and revokes them if the user confirms. */
export function RevokeLinksDialog({ name, selection, onClose }: RevokeLinksProps) {
  const query = useValidLinks(selection);
  const submit = async () => {
    await revoke(selection);
    await invalidateQueries('tokens');
  };
  return (
    <FormDialog
      title={t('tokens.revokeLinks')}
      subtitle={name}
      submitLabel={t('tokens.revoke')}
      submitDisabled={!query.data?.token_count}
      danger
      onSubmit={submit}
      onClose={onClose}
    >
      <WithQuery query={query}>
        {({ token_count: links, student_count: students }) => (
          <p>{links ? t('tokens.revokeCount', { links, students }) : t('tokens.noneValid')}</p>
        )}
      </WithQuery>
    </FormDialog>
  );
}
