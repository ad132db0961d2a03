import { useState } from 'react';
import { api, unwrap } from '../../api/client';
import { invalidateQueries, usePagedQuery } from '../../api/queries';
import type { Invitation } from '../../generated/api';
import { t } from '../../i18n';
import { formatActor, formatDate } from '../../i18n/format';
import { FormButton } from '../../ui/buttons';
import { Badge, Card } from '../../ui/layout';
import { Pager } from '../../ui/paging';
import { EmptyState, WithQuery } from '../../ui/states';
import { Table } from '../../ui/Table';
import { isFiltered, type PeopleFilter } from './filter';
import { NewLinkDialog, useDescribePurpose } from './InvitationLink';
import { describePerson, PersonName } from './PersonName';

const paramsOf = ({ id }: Invitation) => ({ path: { invitation_id: id } });

async function cancel(invitation: Invitation) {
  await api.POST('/v1/invitations/{invitation_id}:cancel', { params: paramsOf(invitation), body: {} });
  await invalidateQueries('invitations');
}

/** Lists the invitations that nobody has accepted or cancelled. */
export function Invitations({ filter }: { filter: PeopleFilter }) {
  const describePurpose = useDescribePurpose();
  const { query, paging } = usePagedQuery(
    ['invitations', filter],
    25,
    (page) => api.GET('/v1/invitations', { params: { query: { ...page, ...filter } } }),
    (page) => page.invitations,
  );
  // Issuing again replaces the row, so the dialog that shows the new link cannot live in it.
  const [toReissue, setToReissue] = useState<Invitation>();
  return (
    <Card>
      <WithQuery query={query}>
        {({ rows }) =>
          rows.length === 0 ? (
            <EmptyState title={t(isFiltered(filter) ? 'people.noMatch' : 'invitations.none')} />
          ) : (
            <Table
              stackOnPhone
              rows={rows}
              rowKey={({ id }) => id}
              columns={[
                { title: t('people.person'), cell: (invitation) => <PersonName person={invitation} /> },
                { title: t('tokens.role'), kind: 'wide', cell: describePurpose },
                { title: t('invitations.creator'), cell: ({ creator }) => formatActor(creator) },
                {
                  title: t('tokens.expires'),
                  cell: ({ state, expire_time }) =>
                    state === 'INVITATION_STATE_EXPIRED' ? (
                      <Badge tone="warning">{t('tokens.expired')}</Badge>
                    ) : (
                      expire_time && formatDate(expire_time)
                    ),
                },
                {
                  title: t('actions'),
                  kind: 'actions',
                  cell: (invitation) => (
                    <>
                      <button type="button" className="quiet" onClick={() => setToReissue(invitation)}>
                        {t('invitations.reissue')}
                      </button>
                      <FormButton
                        label={t('invitations.cancel')}
                        variant="quiet"
                        subtitle={describePerson(invitation)}
                        cancelLabel={t('back')}
                        danger
                        onSubmit={() => cancel(invitation)}
                      >
                        <p>{t('invitations.cancelNote')}</p>
                      </FormButton>
                    </>
                  ),
                },
              ]}
            />
          )
        }
      </WithQuery>
      <Pager paging={paging} />
      {toReissue && (
        <NewLinkDialog
          title={t('invitations.reissue')}
          subtitle={describePerson(toReissue)}
          create={() => unwrap(api.POST('/v1/invitations/{invitation_id}:reissue', { params: paramsOf(toReissue), body: {} }))}
          onClose={() => setToReissue(undefined)}
        >
          <p>{t('invitations.reissueNote')}</p>
        </NewLinkDialog>
      )}
    </Card>
  );
}
