import type { NestedRegion } from '../api/regions';
import type { Option } from '../ui/fields';

/** The labels are indented with em spaces, because an `<option>` cannot be styled and drops ordinary spaces. */
export const regionOptions = (regions: NestedRegion[]) =>
  regions.map(({ name, path }): Option<string> => [name, '\u2003'.repeat(path.length - 1) + name]);
