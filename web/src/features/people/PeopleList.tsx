import { useState } from 'react';
import { api } from '../../api/client';
import { usePagedQuery } from '../../api/queries';
import { useDescribeGrant } from '../../domain/grants';
import { t } from '../../i18n';
import { Badge, Card } from '../../ui/layout';
import { Pager } from '../../ui/paging';
import { EmptyState, WithQuery } from '../../ui/states';
import { Table } from '../../ui/Table';
import { isFiltered, type PeopleFilter } from './filter';
import { PersonDialog } from './PersonDialog';
import { PersonName } from './PersonName';

export function PeopleList({ filter }: { filter: PeopleFilter }) {
  const describeGrant = useDescribeGrant();
  const { query, paging } = usePagedQuery(
    ['users', filter],
    25,
    (page) => api.GET('/v1/users', { params: { query: { ...page, ...filter } } }),
    (page) => page.users,
  );
  // The dialog follows the list, and so closes when the person leaves it.
  const [openId, setOpenId] = useState('');
  const openUser = query.data?.rows.find(({ id }) => id === openId);
  if (openId && query.data && !openUser) setOpenId('');
  return (
    <Card>
      <WithQuery query={query}>
        {({ rows }) =>
          rows.length === 0 ? (
            <EmptyState title={t(isFiltered(filter) ? 'people.noMatch' : 'people.none')}>{t('people.noneHint')}</EmptyState>
          ) : (
            <Table
              stackOnPhone
              rows={rows}
              rowKey={({ id }) => id}
              columns={[
                { title: t('people.person'), cell: (user) => <PersonName person={user} /> },
                {
                  title: t('people.grants'),
                  kind: 'wide',
                  cell: ({ grants }) => (
                    <ul>
                      {grants.map((grant) => (
                        <li key={grant.id}>{describeGrant(grant)}</li>
                      ))}
                    </ul>
                  ),
                },
                {
                  title: t('state'),
                  cell: ({ disabled }) => (
                    <Badge tone={disabled ? 'danger' : 'success'}>{t(disabled ? 'people.disabled' : 'people.active')}</Badge>
                  ),
                },
                {
                  title: t('actions'),
                  kind: 'actions',
                  cell: ({ id }) => (
                    <button type="button" className="quiet" onClick={() => setOpenId(id)}>
                      {t('people.manage')}
                    </button>
                  ),
                },
              ]}
            />
          )
        }
      </WithQuery>
      <Pager paging={paging} />
      {openUser && <PersonDialog user={openUser} onClose={() => setOpenId('')} />}
    </Card>
  );
}
