import { useRef, useState, type ReactNode } from 'react';
import { t } from '../i18n';
import { copyField } from '../lib/copyField';
import { Input } from './fields';
import { ShownOnceDialog } from './ShownOnceDialog';

interface Props {
  title: string;
  subtitle: string;
  label: string;
  link: string;
  onClose: () => void;
  children: ReactNode;
}

/** Shows one link that the server cannot show again, with a button that copies it. */
export function LinkDialog({ label, link, children, ...dialog }: Props) {
  const field = useRef<HTMLInputElement>(null);
  const [isCopied, setIsCopied] = useState(false);
  return (
    <ShownOnceDialog {...dialog} isSaved={isCopied}>
      {children}
      <Input
        ref={field}
        label={label}
        value={link}
        readOnly
        onFocus={(event) => event.target.select()}
        onCopy={() => setIsCopied(true)}
      />
      <footer>
        <button
          type="button"
          className="primary"
          onClick={() => void (field.current && copyField(field.current).then(setIsCopied))}
        >
          {t(isCopied ? 'tokens.copied' : 'tokens.copy')}
        </button>
      </footer>
    </ShownOnceDialog>
  );
}
