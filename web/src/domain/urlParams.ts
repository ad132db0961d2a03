import { useLocation, useSearch } from 'wouter';

/**
 * The query parameters of the app's URLs, each with the value that means "not set".
 * Never add a student's name, because the browser's history keeps URLs.
 */
const unsetParams = {
  campaign: 0,
  region: '',
  school: 0,
  /** The id of the student whom the audit is filtered by. */
  student: 0,
  grade: 0,
  class: '',
  sex: '',
  item: '',
  /** What a report's comparison table groups by. */
  by: '',
  /** The completion state that the results grid is filtered by, the state that the board is filtered by, or the kind of entry that the audit shows. */
  show: '',
  /** The import job on the screen, or the job that the audit is filtered by. */
  job: '',
  /** The imports of files that were confirmed together, with commas between their ids. */
  jobs: '',
  /** The selected tab of a page that has several. */
  tab: '',
};

export type UrlParams = typeof unsetParams;

export function pageUrl(path: string, params: Partial<UrlParams>) {
  const query = new URLSearchParams(Object.entries(params).flatMap(([name, value]) => (value ? [[name, String(value)]] : [])));
  return query.size > 0 ? `${path}?${query}` : path;
}

function readUrlParams() {
  const query = new URLSearchParams(location.search);
  return Object.fromEntries(
    Object.entries(unsetParams).map(([name, unset]) => [
      name,
      unset === 0 ? Number(query.get(name)) || 0 : (query.get(name) ?? ''),
    ]),
  ) as UrlParams;
}

type Changes = Partial<UrlParams> | ((current: UrlParams) => Partial<UrlParams>);

/** Returns the current URL's parameters, and a function that changes some of them. */
export function useUrlParams() {
  const [path, navigate] = useLocation();
  // Called only to render again when the URL changes. Its value is already decoded, so parsing it would garble a "%".
  useSearch();
  const updateUrlParams = (changes: Changes, options?: { replace: boolean }) => {
    const current = readUrlParams();
    navigate(pageUrl(path, { ...current, ...(typeof changes === 'function' ? changes(current) : changes) }), options);
  };
  return [readUrlParams(), updateUrlParams] as const;
}
