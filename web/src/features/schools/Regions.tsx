import { Link } from 'wouter';
import { useAbilities } from '../../api/abilities';
import { useRegions, type NestedRegion } from '../../api/regions';
import { pageUrl } from '../../domain/urlParams';
import { t } from '../../i18n';
import { formatNumber } from '../../i18n/format';
import { DialogButton } from '../../ui/buttons';
import { Card } from '../../ui/layout';
import { Pager, usePagedRows } from '../../ui/paging';
import { EmptyState, WithQuery } from '../../ui/states';
import { Table } from '../../ui/Table';
import { DeleteRegionDialog, MoveRegionDialog, RenameRegionDialog } from './regionDialogs';

export function Regions() {
  const query = useRegions();
  const { rows, paging } = usePagedRows(query.data ?? [], 200);
  return (
    <Card>
      <WithQuery query={query}>
        {() =>
          rows.length === 0 ? (
            <EmptyState title={t('regions.none')} />
          ) : (
            <Table
              stackOnPhone
              rows={rows}
              rowKey={({ name }) => name}
              columns={[
                {
                  title: t('region'),
                  kind: 'wide',
                  cell: ({ name, path }) => (
                    <Link href={pageUrl('/reports', { region: name })} style={{ marginInlineStart: `${path.length - 1}em` }}>
                      {name}
                    </Link>
                  ),
                },
                { title: t('nav.schools'), kind: 'number', cell: ({ schools }) => formatNumber(schools) },
                { title: t('regions.holders'), kind: 'number', cell: ({ tokens, people }) => formatNumber(tokens + people) },
                { title: t('actions'), kind: 'actions', cell: (region) => <Actions region={region} /> },
              ]}
            />
          )
        }
      </WithQuery>
      <Pager paging={paging} />
    </Card>
  );
}

function Actions({ region }: { region: NestedRegion }) {
  if (!useAbilities().mayManageRegion(region.path.slice(0, -1))) return null;
  return (
    <>
      <DialogButton label={t('rename')} variant="quiet">
        {(close) => <RenameRegionDialog region={region} onClose={close} />}
      </DialogButton>
      <DialogButton label={t('regions.move')} variant="quiet">
        {(close) => <MoveRegionDialog region={region} onClose={close} />}
      </DialogButton>
      {region.schools === 0 && (
        <DialogButton label={t('delete')} variant="quiet">
          {(close) => <DeleteRegionDialog region={region} onClose={close} />}
        </DialogButton>
      )}
    </>
  );
}
