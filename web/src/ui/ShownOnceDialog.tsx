import { useState, type ReactNode } from 'react';
import { t } from '../i18n';
import { Dialog, FormDialog } from './dialogs';

interface Props {
  title: string;
  subtitle: string;
  wide?: boolean;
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
      title={t('shownOnce.closeTitle')}
      submitLabel={t('shownOnce.closeAnyway')}
      cancelLabel={t('back')}
      danger
      keepOpen
      onSubmit={() => Promise.resolve().then(onClose)}
      onClose={() => setIsAsking(false)}
    >
      <p>{t('shownOnce.closeNote')}</p>
    </FormDialog>
  );
}
