import createClient from 'openapi-fetch';
import type { Job, paths } from '../generated/api';
import { session, signOut } from './session';

type Status = NonNullable<Job['error']>;

/** A call that failed. `reason` is the API's stable name for the cause, or NETWORK if there was no answer. */
export class ApiError extends Error {
  constructor(
    readonly reason: string,
    message: string,
    readonly transient = false,
  ) {
    super(message);
  }

  static of(status: Status, transient = false) {
    const reason = status.details.map((detail) => detail.reason).find((value) => typeof value === 'string');
    return new ApiError(reason ?? 'INTERNAL', status.message, transient);
  }
}

export const hasReason = (error: unknown, ...reasons: string[]) => error instanceof ApiError && reasons.includes(error.reason);

const callTimeout = 70_000; // just past the server's own
const transferTimeout = 3_600_000;

/** Sends a request under the session's token, and throws an ApiError unless it succeeds. */
export async function send(request: Request, timeout = callTimeout): Promise<Response> {
  const { token } = session.get();
  // A header cannot carry other characters, and no token has any.
  if (/^[!-~]+$/.test(token)) request.headers.set('Authorization', `Bearer ${token}`);
  const response = await fetch(request, { signal: AbortSignal.timeout(timeout) }).catch(() => {
    throw new ApiError('NETWORK', '', true);
  });
  if (response.ok) return response;
  if (response.status === 401 && session.get().token === token) signOut(true);
  if (!response.headers.get('Content-Type')?.includes('json')) throw new ApiError('NETWORK', `HTTP ${response.status}`, true);
  throw ApiError.of((await response.json()) as Status, response.status === 503);
}

/** Sends a request that carries or fetches a file, and so may take long. */
export const transfer = (request: Request) => send(request, transferTimeout);

export const api = createClient<paths>({ baseUrl: location.origin, fetch: (request) => send(request) });

type Call<T> = Promise<{ data?: T }>;

/** Returns the answer of a call. `send` has thrown already if there is none. */
export const answer = async <T>(call: Call<T>) => (await call).data as T;

export interface PageQuery {
  page_size: number;
  page_token: string;
}

export type PageCall<P> = (page: PageQuery) => Call<P>;

export interface Page {
  next_page_token: string;
}

/** Returns the rows of every page of a list. */
export async function allPages<P extends Page, Row>(call: PageCall<P>, rowsOf: (page: P) => Row[]): Promise<Row[]> {
  const rows: Row[] = [];
  let page_token = '';
  do {
    const page = await answer(call({ page_size: 1000, page_token }));
    rows.push(...rowsOf(page));
    page_token = page.next_page_token;
  } while (page_token);
  return rows;
}

/** The options of a call whose answer is a file. */
export const asFile = { parseAs: 'blob', fetch: transfer } as const;

export function saveFile(content: BlobPart, name: string) {
  const link = Object.assign(document.createElement('a'), {
    href: URL.createObjectURL(new Blob([content], { type: 'application/octet-stream' })),
    download: name,
  });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/** Returns an id that makes a write safe to repeat. randomUUID is missing on pages served without TLS. */
export const newRequestId = () => crypto.getRandomValues(new BigUint64Array(2)).join('-');
