import { createStore } from '../lib/store';

const storageKey = 'fitledger.token';

/** The token in use. `refused` says that the server turned the last one down. */
export const session = createStore({
  token: sessionStorage.getItem(storageKey) ?? localStorage.getItem(storageKey) ?? '',
  refused: false,
});

/** Returns the token of a sign-in link, or the text itself if it is none. */
export const tokenIn = (text: string) => text.replace(/^.*#token=/s, '').trim();

/** Keeps a token for this tab or, if asked, for this browser. School computers are shared. */
export function signIn(token: string, remember = false) {
  sessionStorage.setItem(storageKey, token);
  if (remember) localStorage.setItem(storageKey, token);
  session.set({ token, refused: false });
}

export function signOut(refused = false) {
  sessionStorage.removeItem(storageKey);
  if (!refused || localStorage.getItem(storageKey) === session.get().token) localStorage.removeItem(storageKey);
  session.set({ token: '', refused });
}

/** Signs in from a link, and takes the token out of the address before it can be copied or bookmarked. */
export function signInFromLink() {
  if (!location.hash.startsWith('#token=')) return;
  const token = tokenIn(location.hash);
  history.replaceState(null, '', location.pathname + location.search);
  if (token !== session.get().token) signIn(token);
}

/** Returns the link that signs a token's holder in. A fragment never reaches a server or its logs. */
export const signInLink = (secret: string) => `${location.origin}/#token=${secret}`;
