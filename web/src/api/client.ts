import createClient from 'openapi-fetch';
import type { Job, paths } from '../generated/api';
import { createStore } from '../lib/store';
import { session } from './session';

type Status = NonNullable<Job['error']>;

/** The gRPC codes INVALID_ARGUMENT, NOT_FOUND, ALREADY_EXISTS, PERMISSION_DENIED, FAILED_PRECONDITION, ABORTED and OUT_OF_RANGE. */
const refusalCodes = [3, 5, 6, 7, 9, 10, 11];

/**
 * A failed API call. `reason` is the API's stable name for the cause, or NETWORK if the API did not respond.
 * `message` is in the language that the call asked for. `transient` is true if a retry may succeed. `metadata` has the
 * values in the message.
 */
export class ApiError extends Error {
  /** It is 0 unless the error is a call's response. */
  httpStatus = 0;
  /** True if the server has judged the request itself. A write has then not happened, and would be refused again. */
  isRefusal = false;

  constructor(
    readonly reason: string,
    message: string,
    readonly transient = false,
    readonly metadata: Record<string, string> = {},
  ) {
    super(message);
  }

  static fromStatus(status: Status, transient = false) {
    const details = status.details as { reason?: string; metadata?: Record<string, string>; message?: string }[];
    const info = details.find(({ reason }) => reason);
    const localized = details.find(({ message }) => message);
    const error = new ApiError(info?.reason ?? 'INTERNAL', localized?.message ?? status.message, transient, info?.metadata);
    error.isRefusal = refusalCodes.includes(status.code);
    return error;
  }
}

export const isNetworkError = (error: unknown) => error instanceof ApiError && error.reason === 'NETWORK';

const requestTimeoutMs = 70_000; // a little longer than the server's own timeout
const fileRequestTimeoutMs = 3_600_000;
/** For small requests that are safe to repeat. On a poor signal a request hangs, and a new one has the better chance. */
export const shortTimeoutMs = 15_000;

/** True if the last request got no answer from the server. The browser's own flag knows nothing of a poor signal. */
export const isOffline = createStore(false);

export function setOffline(next: boolean) {
  if (next !== isOffline.get()) isOffline.set(next);
}

/** Sends a request with the cookie, which the server uses only if it is that of `sessionId`. Throws an ApiError unless it succeeds. */
export async function send(request: Request, sessionId: string, timeoutMs: number): Promise<Response> {
  request.headers.set('Fitledger-Session', sessionId);
  request.headers.set('Accept-Language', document.documentElement.lang);
  const response = await fetch(request, { signal: AbortSignal.timeout(timeoutMs) }).catch(() => {
    setOffline(true);
    throw new ApiError('NETWORK', '', true);
  });
  // An error that is not JSON comes from a proxy that could not reach the server.
  const isAnswer = response.ok || !!response.headers.get('Content-Type')?.includes('json');
  setOffline(!isAnswer);
  if (response.ok) return response;
  if (!isAnswer) throw new ApiError('NETWORK', `HTTP ${response.status}`, true);
  // A limit that clears within moments is worth waiting out. A throttled sign-in names a longer wait.
  const transient = response.status === 503 || (response.status === 429 && response.headers.get('Retry-After') === '1');
  const error = ApiError.fromStatus((await response.json()) as Status, transient);
  error.httpStatus = response.status;
  throw error;
}

const maxReportAttempts = 30;

/** Repeats a report that the server refuses because too many are in progress. */
async function sendWhenAdmitted(request: Request, sessionId: string, timeoutMs: number): Promise<Response> {
  // Sending uses a body up. The other reports have none, and a copy of an upload would double its memory.
  const needsCopy = request.url.endsWith('/v1/reports:export');
  for (let attempt = 1; ; attempt++) {
    try {
      return await send(needsCopy ? request.clone() : request, sessionId, timeoutMs);
    } catch (error) {
      const isBusy = error instanceof ApiError && error.reason === 'TOO_MANY_REPORTS';
      if (!isBusy || request.bodyUsed || attempt === maxReportAttempts) throw error;
      await new Promise((resolve) => setTimeout(resolve, 500 + 1000 * Math.random()));
    }
  }
}

let sessionRejected: (() => void) | undefined;

/** Sets the function to call when the server refuses this tab's session. */
export function onSessionRejected(listener: () => void) {
  sessionRejected = listener;
}

/** Sends a request as the person whom this tab shows. If another tab has signed in as someone else, it fails. */
export async function sendRequest(request: Request, timeoutMs = requestTimeoutMs): Promise<Response> {
  const sessionId = session.get().caller?.session_id;
  if (!sessionId) throw new ApiError('TOKEN_MISSING', '');
  try {
    return await sendWhenAdmitted(request, sessionId, timeoutMs);
  } catch (error) {
    if (error instanceof ApiError && error.httpStatus === 401) sessionRejected?.();
    throw error;
  }
}

/** Sends a request that uploads or downloads a file, with a longer timeout. */
export const sendFileRequest = (request: Request) => sendRequest(request, fileRequestTimeoutMs);

export const api = createClient<paths>({ baseUrl: location.origin, fetch: (request) => sendRequest(request) });

/** The client for signing in, and for finding out who is. It uses whichever session the browser has. */
export const browserApi = createClient<paths>({
  baseUrl: location.origin,
  fetch: (request) => send(request, 'any', requestTimeoutMs),
});

type ApiCall<T> = Promise<{ data?: T }>;

/** Returns the response body of an API call. A failed call never gets this far, because `sendRequest` throws. */
export const unwrap = async <T>(call: ApiCall<T>) => (await call).data as T;

export interface PageQuery {
  page_size: number;
  page_token: string;
}

export type FetchPage<P> = (page: PageQuery) => ApiCall<P>;

export interface PageResponse {
  next_page_token: string;
}

/** Returns the rows of every page of a list. */
export async function fetchAllPages<P extends PageResponse, Row>(
  fetchPage: FetchPage<P>,
  rowsOf: (page: P) => Row[],
): Promise<Row[]> {
  const rows: Row[] = [];
  let page_token = '';
  do {
    const page = await unwrap(fetchPage({ page_size: 1000, page_token }));
    rows.push(...rowsOf(page));
    page_token = page.next_page_token;
  } while (page_token);
  return rows;
}

/** Options for an API call whose response is a file. */
export const downloadOptions = { parseAs: 'blob', fetch: sendFileRequest } as const;

export function saveFile(content: BlobPart, name: string) {
  const link = Object.assign(document.createElement('a'), {
    href: URL.createObjectURL(new Blob([content], { type: 'application/octet-stream' })),
    download: name,
  });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/** Returns an id that makes a write safe to retry. It avoids randomUUID, which browsers do not offer on plain HTTP pages. */
export const newRequestId = () => crypto.getRandomValues(new BigUint64Array(2)).join('-');
