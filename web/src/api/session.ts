import { createStore } from '../lib/store';
import { tokenFromPaste } from './pastedLink';

const storageKey = 'fitledger.token';

/** The token in use. `tokenRejected` is true if the last session ended because the server rejected its token. */
export const session = createStore({
  token: sessionStorage.getItem(storageKey) ?? localStorage.getItem(storageKey) ?? '',
  tokenRejected: false,
});

/** Stores the token for this tab only, because school computers are shared. With `remember`, it outlives the tab. */
export function signIn(token: string, remember = false) {
  sessionStorage.setItem(storageKey, token);
  if (remember) localStorage.setItem(storageKey, token);
  session.set({ token, tokenRejected: false });
}

export function signOut({ tokenRejected = false } = {}) {
  sessionStorage.removeItem(storageKey);
  // When this tab's token is rejected, a different token that the browser remembers may still be valid.
  if (!tokenRejected || localStorage.getItem(storageKey) === session.get().token) localStorage.removeItem(storageKey);
  session.set({ token: '', tokenRejected });
}

/** Signs in from a link, and removes the token from the URL before it can be copied or bookmarked. */
export function signInFromLink() {
  if (!location.hash.startsWith('#token=')) return;
  const token = tokenFromPaste(location.hash);
  history.replaceState(null, '', location.pathname + location.search);
  if (token !== session.get().token) signIn(token);
}
