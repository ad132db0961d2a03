import { useQuery } from '@tanstack/react-query';
import { api, ApiError, unwrap } from '../../api/client';
import { followJob } from '../../domain/FollowedJob';
import type { Region, RenameRegionResponse } from '../../generated/api';
import { t } from '../../i18n';
import { formatNumber } from '../../i18n/format';
import { DialogButton } from '../../ui/buttons';
import type { FieldReader } from '../../ui/dialogs';
import { Facts, FromTo } from '../../ui/Facts';
import { Checkbox, Input } from '../../ui/fields';
import { Card } from '../../ui/layout';
import { PreviewDialog } from '../../ui/PreviewDialog';
import { EmptyState, Notice, WithQuery } from '../../ui/states';
import { Table } from '../../ui/Table';

export function Regions() {
  const query = useQuery({ queryKey: ['schools', 'regions'], queryFn: () => unwrap(api.GET('/v1/regions')) });
  return (
    <Card>
      <WithQuery query={query}>
        {({ regions }) =>
          regions.length === 0 ? (
            <EmptyState title={t('regions.none')} />
          ) : (
            <Table
              stackOnPhone
              rows={regions}
              rowKey={({ name }) => name}
              columns={[
                { title: t('region'), kind: 'wide', cell: ({ name }) => name },
                { title: t('nav.schools'), kind: 'number', cell: ({ schools }) => formatNumber(schools) },
                { title: t('regions.tokens'), kind: 'number', cell: ({ tokens }) => formatNumber(tokens) },
                {
                  title: t('actions'),
                  kind: 'actions',
                  cell: (region) => (
                    <DialogButton label={t('rename')} variant="quiet">
                      {(close) => <RenameDialog region={region} onClose={close} />}
                    </DialogButton>
                  ),
                },
              ]}
            />
          )
        }
      </WithQuery>
    </Card>
  );
}

function RenameDialog({ region, onClose }: { region: Region; onClose: () => void }) {
  const loadPreview = async (field: FieldReader) => {
    if (field('name') === region.name) throw new ApiError('SAME_REGION_NAME', '');
    return unwrap(api.POST('/v1/regions:rename', { body: { region: region.name, new_name: field('name'), dry_run: true } }));
  };
  const rename = async (field: FieldReader, { new_name, merges }: RenameRegionResponse) => {
    const body = { region: region.name, new_name, merge: merges, reason: field('reason') };
    const { job } = await unwrap(api.POST('/v1/regions:rename', { body }));
    onClose();
    if (job) followJob(job.id);
  };
  return (
    <PreviewDialog
      title={t('regions.rename')}
      subtitle={t('regions.renameNote')}
      submitLabel={t('rename')}
      loadPreview={loadPreview}
      renderPreview={({ region: counts = region, new_name, merges }) => (
        <>
          <p>
            <FromTo from={region.name} to={new_name} />
          </p>
          <Facts
            rows={[
              [t('nav.schools'), formatNumber(counts.schools)],
              [t('regions.tokens'), formatNumber(counts.tokens)],
            ]}
          />
          {merges && (
            <Notice tone="warning">
              <p>{t('regions.merges', { name: new_name })}</p>
              <Checkbox label={t('regions.mergeAnyway')} required />
            </Notice>
          )}
        </>
      )}
      onSubmit={rename}
      onClose={onClose}
    >
      <Input label={t('regions.newName')} name="name" defaultValue={region.name} required />
      <Input label={t('optionalReason')} name="reason" maxLength={500} />
    </PreviewDialog>
  );
}
