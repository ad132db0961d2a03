import { createStore } from '../lib/store';

const storageKey = 'fitledger.token';

/** The token in use. `tokenRejected` is true if the last session ended because the server rejected its token. */
export const session = createStore({
  token: sessionStorage.getItem(storageKey) ?? localStorage.getItem(storageKey) ?? '',
  tokenRejected: false,
});

/** Returns the token from a sign-in link. Text that is not a link is taken to be the token itself. */
export const extractToken = (text: string) => text.replace(/^.*#token=/s, '').trim();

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
  const token = extractToken(location.hash);
  history.replaceState(null, '', location.pathname + location.search);
  if (token !== session.get().token) signIn(token);
}

/** Returns the sign-in link for a token. The token is in the URL's fragment, which never reaches a server or its logs. */
export const signInLink = (secret: string) => `${location.origin}/#token=${secret}`;
