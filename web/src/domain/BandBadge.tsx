import type { Level } from '../generated/api';
import { translateName } from '../i18n';

/** Returns the CSS class that colours a level, such as `level-good`. */
export const levelClass = (level: Level) => level.toLowerCase().replace('_', '-');

export function BandBadge({ band, level }: { band: string; level: Level }) {
  return band && <span className={`badge ${levelClass(level)}`}>{translateName('band', band)}</span>;
}
