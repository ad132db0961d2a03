import { queryOptions, useQuery } from '@tanstack/react-query';
import type { Region } from '../generated/api';
import { api, unwrap } from './client';

export interface NestedRegion extends Region {
  /** The names from the top of the caller's scope down to this region. */
  path: string[];
}

/** Puts each region directly before those within it. */
function inTreeOrder(regions: Region[]) {
  const children = new Map<string, Region[]>();
  for (const region of regions) children.set(region.parent, [...(children.get(region.parent) ?? []), region]);
  const within = (above: string[]): NestedRegion[] =>
    (children.get(above.at(-1) ?? '') ?? []).flatMap((region) => {
      const path = [...above, region.name];
      return [{ ...region, path }, ...within(path)];
    });
  return within([]);
}

export const regionsQuery = queryOptions({
  queryKey: ['schools', 'regions'],
  queryFn: async () => inTreeOrder((await unwrap(api.GET('/v1/regions'))).regions),
});

/** Fetches the regions in the caller's scope, in the order of the tree. */
export const useRegions = () => useQuery(regionsQuery);

/** Returns the names from the top down to a region. A region that is not listed is taken to be at the top. */
export const pathOf = (regions: NestedRegion[], name: string) =>
  regions.find((region) => region.name === name)?.path ?? [name].filter(Boolean);
