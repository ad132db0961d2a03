import { useState } from 'react';
import { api, ApiError, unwrap } from '../../api/client';
import { invalidateAllQueries, invalidateQueries } from '../../api/queries';
import { followJob } from '../../domain/FollowedJob';
import type { Region, RenameRegionResponse } from '../../generated/api';
import { t } from '../../i18n';
import { formatNumber } from '../../i18n/format';
import { Dialog, FormDialog, type FieldReader } from '../../ui/dialogs';
import { Facts, FromTo } from '../../ui/Facts';
import { Checkbox, Input } from '../../ui/fields';
import { PreviewDialog } from '../../ui/PreviewDialog';
import { Notice } from '../../ui/states';
import { AccessChanges } from './AccessChanges';
import { RegionSelect } from './RegionSelect';

export function CreateRegionDialog({ onClose }: { onClose: () => void }) {
  const [holders, setHolders] = useState(0);
  const create = async (field: FieldReader) => {
    const { tokens, people } = await unwrap(api.POST('/v1/regions', { body: { name: field('name'), parent: field('region') } }));
    await invalidateQueries('schools');
    if (tokens + people > 0) setHolders(tokens + people);
    else onClose();
  };
  return holders > 0 ? (
    <Dialog title={t('regions.new')} onClose={onClose}>
      <Notice tone="warning">{t('regions.alreadyGranted', { count: holders })}</Notice>
    </Dialog>
  ) : (
    <FormDialog title={t('regions.new')} submitLabel={t('create')} onSubmit={create} keepOpen onClose={onClose}>
      <Input label={t('name')} name="name" maxLength={100} required />
      <RegionSelect label={t('regions.parent')} />
    </FormDialog>
  );
}

interface Props {
  region: Region;
  onClose: () => void;
}

export function MoveRegionDialog({ region, onClose }: Props) {
  const send = (field: FieldReader, dry_run: boolean) =>
    unwrap(
      api.POST('/v1/regions:move', { body: { region: region.name, parent: field('region'), reason: field('reason'), dry_run } }),
    );
  const move = async (field: FieldReader) => {
    await send(field, false);
    await invalidateAllQueries();
  };
  const parentLabel = (parent = '') => parent || t('regions.top');
  return (
    <PreviewDialog
      title={t('regions.moveTitle', { name: region.name })}
      subtitle={t('regions.moveNote')}
      submitLabel={t('regions.move')}
      loadPreview={(field) => send(field, true)}
      renderPreview={(preview) => (
        <>
          <p>
            <FromTo from={parentLabel(region.parent)} to={parentLabel(preview.region?.parent)} />
          </p>
          <AccessChanges changes={preview.access_changes} />
        </>
      )}
      onSubmit={move}
      onClose={onClose}
    >
      <RegionSelect label={t('regions.parent')} defaultValue={region.parent} without={region.name} />
      <Input label={t('optionalReason')} name="reason" maxLength={500} />
    </PreviewDialog>
  );
}

export function DeleteRegionDialog({ region, onClose }: Props) {
  const remove = async (field: FieldReader) => {
    await unwrap(api.POST('/v1/regions:delete', { body: { region: region.name, reason: field('reason') } }));
    await invalidateQueries('schools');
  };
  return (
    <FormDialog
      title={t('regions.deleteTitle', { name: region.name })}
      subtitle={t('regions.deleteNote')}
      submitLabel={t('delete')}
      onSubmit={remove}
      onClose={onClose}
    >
      <Input label={t('optionalReason')} name="reason" maxLength={500} />
    </FormDialog>
  );
}

export function RenameRegionDialog({ region, onClose }: Props) {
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
      renderPreview={({ region: counts = region, new_name, merges, access_changes }) => (
        <>
          <p>
            <FromTo from={region.name} to={new_name} />
          </p>
          <Facts
            rows={[
              [t('nav.schools'), formatNumber(counts.schools)],
              [t('regions.holders'), formatNumber(counts.tokens + counts.people)],
            ]}
          />
          <AccessChanges changes={access_changes} />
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
