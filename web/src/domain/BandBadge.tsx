import type { Level } from '../generated/api';
import { word } from '../i18n';

export const levelClass = (level: Level) => level.toLowerCase().replace('_', '-');

export function BandBadge({ band, level }: { band: string; level: Level }) {
  return band && <span className={`badge ${levelClass(level)}`}>{word('band', band)}</span>;
}
