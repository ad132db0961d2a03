import type { Caller } from '../generated/api';
import { createStore } from '../lib/store';

export interface SessionState {
  /** True while the app is finding out who is signed in. */
  isStarting?: boolean;
  /** The person whom this tab shows. The session's token is in an HttpOnly cookie, which scripts cannot read. */
  caller?: Caller;
  /** Why there is no session. If `caller` is set too, their page is hidden, and kept until they sign in again. */
  error?: Error;
}

export const session = createStore<SessionState>({ isStarting: true });

/** Returns a key that is the same in all of one person's sessions. It is '' for nobody. */
export const personOf = (caller?: Caller) => (caller?.user ? `user ${caller.user.id}` : (caller?.actor ?? ''));

export const currentPerson = () => personOf(session.get().caller);

/** Calls `listener` when someone signs in or out. Whatever keeps a person's data outside React must clear it then. */
export function onPersonChange(listener: () => void) {
  let person = currentPerson();
  session.subscribe(() => {
    if (person === currentPerson()) return;
    person = currentPerson();
    listener();
  });
}
