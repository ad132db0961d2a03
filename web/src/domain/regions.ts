import { useQuery } from '@tanstack/react-query';
import { api, unwrap } from '../api/client';
import type { Region } from '../generated/api';
import type { Option } from '../ui/fields';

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

/** Fetches the regions in the caller's scope, in the order of the tree. */
export const useRegions = () =>
  useQuery({
    queryKey: ['schools', 'regions'],
    queryFn: async () => inTreeOrder((await unwrap(api.GET('/v1/regions'))).regions),
  });

/** Returns the names from the top down to a region. A region that is not listed is taken to be at the top. */
export const pathOf = (regions: NestedRegion[], name: string) =>
  regions.find((region) => region.name === name)?.path ?? [name].filter(Boolean);

/** The labels are indented with em spaces, because an `<option>` cannot be styled and drops ordinary spaces. */
export const regionOptions = (regions: NestedRegion[]) =>
  regions.map(({ name, path }): Option<string> => [name, '\u2003'.repeat(path.length - 1) + name]);
