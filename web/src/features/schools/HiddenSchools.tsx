import { useQuery } from '@tanstack/react-query';
import { api, fetchAllPages, unwrap } from '../../api/client';
import { RestoreButton } from '../../domain/deletion';
import { t } from '../../i18n';
import { Card } from '../../ui/layout';
import { ErrorNotice } from '../../ui/states';
import { Table } from '../../ui/Table';

const restore = (school_id: number, reason: string) =>
  unwrap(api.POST('/v1/schools/{school_id}:restore', { params: { path: { school_id } }, body: { reason } }));

/** Lists the hidden schools, if there are any. */
export function HiddenSchools() {
  const { data, error, refetch } = useQuery({
    queryKey: ['schools', 'hidden'],
    queryFn: () =>
      fetchAllPages(
        (page) => api.GET('/v1/schools', { params: { query: { ...page, show_hidden: true } } }),
        (page) => page.schools.filter(({ hidden }) => hidden),
      ),
  });
  if (!data?.length) return <ErrorNotice error={error} retry={refetch} />;
  return (
    <Card title={t('schools.hidden')} note={t('delete.hiddenNote')}>
      <Table
        stackOnPhone
        rows={data}
        rowKey={({ id }) => id}
        columns={[
          { title: t('name'), cell: ({ name }) => name },
          { title: t('schools.code'), cell: ({ code }) => code },
          { title: t('region'), cell: ({ region }) => region },
          {
            title: t('actions'),
            kind: 'actions',
            cell: ({ id, name }) => <RestoreButton name={name} restore={(reason) => restore(id, reason)} />,
          },
        ]}
      />
    </Card>
  );
}
