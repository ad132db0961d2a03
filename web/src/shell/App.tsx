import { useEffect, useRef, type ReactNode } from 'react';
import { createPortal } from 'react-dom';
import { invitationCode } from '../api/entry';
import { CallerContext } from '../api/queries';
import { personOf, session } from '../api/session';
import { AcceptInvitation } from '../features/signIn/AcceptInvitation';
import { SignIn } from '../features/signIn/SignIn';
import { language, t } from '../i18n';
import { Loading } from '../ui/states';
import { Brand, LanguageButton } from './Brand';
import { Shell } from './Shell';

export function App() {
  language.useValue(); // renders the whole app again when the language changes
  const { isStarting, caller, error } = session.useValue();
  const code = invitationCode.useValue();
  if (code) {
    return (
      <NarrowPage>
        <AcceptInvitation key={code} code={code} />
      </NarrowPage>
    );
  }
  if (!caller) return <NarrowPage>{isStarting ? <Loading /> : <SignIn error={error} />}</NarrowPage>;
  return (
    <CallerContext value={caller}>
      <Shell key={personOf(caller)} />
      {error && (
        <Cover>
          <NarrowPage>
            <SignIn error={error} waitingCaller={caller} />
          </NarrowPage>
        </Cover>
      )}
    </CallerContext>
  );
}

function NarrowPage({ children }: { children: ReactNode }) {
  return (
    <main className="narrow">
      <div className="space-between">
        <Brand />
        <LanguageButton />
      </div>
      {children}
    </main>
  );
}

/** Hides the page and its dialogs without unmounting them, so that they keep what was typed. */
function Cover({ children }: { children: ReactNode }) {
  const ref = useRef<HTMLDialogElement>(null);
  useEffect(() => ref.current?.showModal(), []);
  return createPortal(
    <dialog ref={ref} className="cover" aria-label={t('signIn')} onClose={() => ref.current?.showModal()}>
      {children}
    </dialog>,
    document.body,
  );
}
