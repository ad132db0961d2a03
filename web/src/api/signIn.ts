import { navigate } from 'wouter/use-browser-location';
import type { Caller, CreateSessionRequest } from '../generated/api';
import { api, ApiError, browserApi, onSessionRejected, unwrap } from './client';
import { invalidateAllQueries } from './queries';
import { currentPerson, personOf, session, type SessionState } from './session';

/** Tabs share one cookie, so each tells the others when it has signed in or out. */
const otherTabs = new BroadcastChannel('fitledger.session');

/** True if the address belongs to a person who has left. An address that was opened before signing in is kept. */
let isAddressStale = false;

/** Counts the changes of session, so that a slow check cannot undo a later sign-in or sign-out. */
let changeCount = 0;

export const isAddressOfEarlierPerson = () => isAddressStale || !!session.get().caller;

function setSession(next: SessionState) {
  changeCount++;
  const previous = session.get();
  const isSamePerson = currentPerson() === personOf(next.caller);
  if (!isSamePerson && isAddressOfEarlierPerson()) navigate('/', { replace: true });
  if (!isSamePerson) isAddressStale = !next.caller;
  session.set(next);
  if (isSamePerson && next.caller && previous.error && !next.error) void invalidateAllQueries();
}

function showSignedIn(caller: Caller) {
  setSession({ caller });
  otherTabs.postMessage('signedIn');
}

const fetchCaller = () => unwrap(browserApi.GET('/v1/me'));

/** Signs in with a password or with a link's token. It throws if the server refuses. */
export async function signIn(body: CreateSessionRequest) {
  await browserApi.POST('/v1/sessions', { body });
  showSignedIn(await fetchCaller());
}

/** Ends the session on the server and in every tab. It throws if the server was not reached, because the session then goes on. */
export async function signOut() {
  try {
    await api.DELETE('/v1/sessions/{session_id}', { params: { path: { session_id: 'current' } } });
  } catch (error) {
    if (!(error instanceof ApiError) || error.httpStatus !== 401) throw new ApiError('SIGN_OUT_FAILED', '');
    // Signing out must leave the browser with no session, even if the cookie is a later one than this tab knows.
    if (error.reason === 'SESSION_CHANGED')
      await browserApi.DELETE('/v1/sessions/{session_id}', { params: { path: { session_id: 'current' } } });
  }
  setSession({});
  otherTabs.postMessage('signedOut');
}

/** Signs in with a token if there is one, and otherwise goes on with the browser's session. A failure shows on the sign-in page. */
export async function startSession(token?: string) {
  try {
    if (token) await signIn({ token });
    else showSignedIn(await fetchCaller());
  } catch (error) {
    const isSignedOut = !token && error instanceof ApiError && error.reason === 'TOKEN_MISSING';
    setSession({ error: isSignedOut ? undefined : (error as Error) });
  }
}

/** Reads the caller again. This picks up a change of name or grants, and notices a session that is over or was replaced. */
export async function checkSession() {
  const { caller } = session.get();
  if (!caller) return;
  const countAtStart = changeCount;
  const next = await fetchCaller().then(
    (found): SessionState =>
      personOf(found) === personOf(caller) ? { caller: found } : { error: new ApiError('SESSION_CHANGED', '') },
    (error: unknown): SessionState | undefined => {
      if (!(error instanceof ApiError) || ![401, 403].includes(error.httpStatus)) return undefined;
      // The person may have typed values that are not saved, so their page waits for them. The server forgets expired
      // sessions after a while, and then cannot tell them from ended ones.
      return error.httpStatus === 401 ? { caller, error } : { error };
    },
  );
  if (next && changeCount === countAtStart) setSession(next);
}

/** Keeps this tab in step with the server and with the other tabs. */
export function watchSession() {
  onSessionRejected(() => void (session.get().error || checkSession()));
  otherTabs.onmessage = ({ data }) => {
    if (data === 'signedIn') void checkSession();
    else setSession({});
  };
  // A page that the Back button restores has missed the other tabs' messages.
  addEventListener('pageshow', (event) => event.persisted && location.reload());
}
