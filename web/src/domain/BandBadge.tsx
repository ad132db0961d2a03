import type { Level } from '../generated/api';

/** Returns the CSS class that colours a level, such as `level-good`. */
export const levelClass = (level: Level) => level.toLowerCase().replace('_', '-');

export function BandBadge({ label, level }: { label: string; level: Level }) {
  return label && <span className={`badge ${levelClass(level)}`}>{label}</span>;
}
