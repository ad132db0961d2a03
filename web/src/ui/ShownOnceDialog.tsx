import { useState, type ReactNode } from 'react';
import { t } from '../../i18n';
import { Dialog, FormDialog } from '../../ui/dialogs';

interface Props {
  title: string;
  subtitle: string;
  /** True once the user has copied or downloaded the links. Until then, closing asks first. */
  isSaved: boolean;
  onClose: () => void;
  children: ReactNode;
}

/** A dialog for links that the server cannot show again. */
export function ShownOnceDialog({ isSaved, onClose, ...dialog }: Props) {
  const [isAsking, setIsAsking] = useState(false);
  if (!isAsking) return <Dialog {...dialog} onClose={isSaved ? onClose : () => setIsAsking(true)} />;
  return (
    <FormDialog
      title={t('invite.closeTitle')}
      submitLabel={t('invite.closeAnyway')}
      cancelLabel={t('back')}
      danger
      keepOpen
      onSubmit={() => Promise.resolve().then(onClose)}
      onClose={() => setIsAsking(false)}
    >
      <p>{t('invite.closeNote')}</p>
    </FormDialog>
  );
}
