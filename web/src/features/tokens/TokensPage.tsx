import { useState } from 'react';
import { Link } from 'wouter';
import { api, unwrap } from '../../api/client';
import { invalidateQueries, usePagedQuery, useSchools } from '../../api/queries';
import { IssueTokenDialog } from '../../domain/IssueTokenDialog';
import type { Role, Token } from '../../generated/api';
import { t } from '../../i18n';
import { formatActor, formatDate } from '../../i18n/format';
import { DialogButton, FormButton } from '../../ui/buttons';
import { Select } from '../../ui/fields';
import { Badge, Card, Page } from '../../ui/layout';
import { Pager } from '../../ui/paging';
import { EmptyState, WithQuery } from '../../ui/states';
import { Table } from '../../ui/Table';
import { ClassLinksDialog } from './ClassLinksDialog';

const roles: Role[] = ['ROLE_UNSPECIFIED', 'ROLE_ADMIN', 'ROLE_ANALYST', 'ROLE_TEACHER', 'ROLE_STUDENT'];

function stateOf({ revoke_time, expire_time }: Token) {
  if (revoke_time) return 'revoked';
  return expire_time && Date.parse(expire_time) < Date.now() ? 'expired' : 'active';
}

async function revoke(token: Token) {
  await unwrap(api.POST('/v1/tokens/{token_id}:revoke', { params: { path: { token_id: token.id } }, body: {} }));
  await invalidateQueries('tokens');
}

export function TokensPage() {
  const [role, setRole] = useState<Role>('ROLE_UNSPECIFIED');
  const schools = useSchools().data;
  const { query, paging } = usePagedQuery(
    ['tokens', role],
    25,
    (page) => api.GET('/v1/tokens', { params: { query: { ...page, role } } }),
    (page) => page.tokens,
  );
  const holderOf = (token: Token) =>
    token.student_id ? t('tokens.student', { id: String(token.student_id) }) : token.name || t('notGiven');
  return (
    <Page
      title={t('nav.tokens')}
      subtitle={t('tokens.subtitle')}
      actions={
        <>
          <DialogButton label={t('tokens.forClass')} icon="print">
            {(close) => <ClassLinksDialog onClose={close} />}
          </DialogButton>
          <DialogButton label={t('tokens.new')} icon="add" variant="primary">
            {(close) => <IssueTokenDialog onClose={close} />}
          </DialogButton>
        </>
      }
    >
      <div className="filters">
        <Select
          label={t('tokens.role')}
          value={role}
          options={roles.map((name) => [name, t(`role.${name}`)])}
          onChange={setRole}
        />
      </div>
      <Card>
        <WithQuery query={query}>
          {({ rows }) =>
            rows.length === 0 ? (
              <EmptyState title={t('tokens.none')} />
            ) : (
              <Table
                stackOnPhone
                rows={rows}
                rowKey={({ id }) => id}
                columns={[
                  {
                    title: t('tokens.holder'),
                    cell: (token) =>
                      token.student_id ? <Link href={`/students/${token.student_id}`}>{holderOf(token)}</Link> : holderOf(token),
                  },
                  { title: t('tokens.role'), cell: (token) => t(`role.${token.role}`) },
                  {
                    title: t('tokens.scope'),
                    cell: (token) => token.region || schools?.find(({ id }) => id === token.school_id)?.name,
                  },
                  { title: t('tokens.creator'), cell: ({ creator }) => formatActor(creator) },
                  { title: t('tokens.expires'), cell: ({ expire_time }) => expire_time && formatDate(expire_time) },
                  {
                    title: t('state'),
                    cell: (token) => (
                      <Badge tone={stateOf(token) === 'active' ? 'success' : undefined}>{t(`tokens.${stateOf(token)}`)}</Badge>
                    ),
                  },
                  {
                    title: t('actions'),
                    kind: 'actions',
                    cell: (token) =>
                      stateOf(token) === 'active' && (
                        <FormButton
                          label={t('tokens.revoke')}
                          variant="quiet"
                          subtitle={t('tokens.revokeNote', { name: holderOf(token) })}
                          danger
                          onSubmit={() => revoke(token)}
                        />
                      ),
                  },
                ]}
              />
            )
          }
        </WithQuery>
        <Pager paging={paging} />
      </Card>
    </Page>
  );
}
