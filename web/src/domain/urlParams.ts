import { useLocation, useSearch } from 'wouter';

/** What a page's address can hold. Zero and '' mean unset. Students' names never go here, as history keeps addresses. */
const unset = { campaign: 0, region: '', school: 0, grade: 0, class: '', sex: '', item: '', by: '', show: '', job: '' };

export type Address = typeof unset;

export function addressOf(path: string, values: Partial<Address>) {
  const query = new URLSearchParams(Object.entries(values).flatMap(([name, value]) => (value ? [[name, String(value)]] : [])));
  return query.size > 0 ? `${path}?${query}` : path;
}

/** Returns the choices in the address, and a function that changes some of them. */
export function useAddress() {
  const [path, navigate] = useLocation();
  useSearch(); // for its updates only: its value is decoded once too often for a name that holds "%"
  const query = new URLSearchParams(location.search);
  const address = Object.fromEntries(
    Object.entries(unset).map(([name, blank]) => [name, blank === 0 ? Number(query.get(name)) || 0 : (query.get(name) ?? '')]),
  ) as Address;
  const change = (changes: Partial<Address>) => navigate(addressOf(path, { ...address, ...changes }));
  return [address, change] as const;
}
