import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { invalidateQueries } from '../api/queries';
import { t } from '../i18n';
import { FormButton } from '../ui/buttons';
import { FormDialog, type FieldReader } from '../ui/dialogs';
import { Input } from '../ui/fields';
import { WithQuery } from '../ui/states';
import { useUrlParams } from './urlParams';

interface Props<Outcome> {
  subject: 'campaign' | 'school';
  record: { id: number; name: string };
  /** Deletes or hides the record. A dry run only says which of the two would happen. */
  sendDelete: (query: { dry_run?: boolean; reason?: string }) => Promise<Outcome>;
  renderPreview: (outcome: Outcome) => ReactNode;
  onClose: () => void;
}

/** Previews the deletion of a campaign or a school, and asks for a confirmation. */
export function DeleteDialog<Outcome extends { hidden: boolean }>({
  subject,
  record,
  sendDelete,
  renderPreview,
  onClose,
}: Props<Outcome>) {
  const [urlParams, updateUrlParams] = useUrlParams();
  const preview = useQuery({
    queryKey: ['delete preview', subject, record.id],
    queryFn: () => sendDelete({ dry_run: true }),
    gcTime: 0,
  });
  const submit = async (field: FieldReader) => {
    await sendDelete({ reason: field('reason') });
    // The menu's links carry the URL's campaign and school to the other pages.
    if (urlParams[subject] === record.id) updateUrlParams({ [subject]: 0 });
    await invalidateQueries(`${subject}s`);
  };
  return (
    <FormDialog
      title={t('delete.title', { name: record.name })}
      submitLabel={t(preview.data?.hidden ? 'delete.hide' : 'delete.forGood')}
      submitDisabled={!preview.data}
      danger
      onSubmit={submit}
      onClose={onClose}
    >
      <WithQuery query={preview}>{renderPreview}</WithQuery>
      <Input label={t('optionalReason')} name="reason" maxLength={500} />
    </FormDialog>
  );
}

/** A button that brings back a hidden campaign or school. */
export function RestoreButton({ name, restore }: { name: string; restore: (reason: string) => Promise<unknown> }) {
  const submit = async (field: FieldReader) => {
    await restore(field('reason'));
    await invalidateQueries('campaigns', 'schools');
  };
  return (
    <FormButton label={t('delete.restore')} variant="quiet" subtitle={t('delete.restoreNote', { name })} onSubmit={submit}>
      <Input label={t('optionalReason')} name="reason" maxLength={500} />
    </FormButton>
  );
}
