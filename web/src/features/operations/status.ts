import { useQuery } from '@tanstack/react-query';
import { api, unwrap } from '../../api/client';
import { invalidateQueries } from '../../api/queries';
import { t } from '../../i18n';
import { dash, formatNumber } from '../../i18n/format';
import { round } from '../../lib/round';

export const pollIntervalMs = 3000;

/** Polls the databases' health and the backlogs of events, reports and jobs. All sections share this one query. */
export const useStatus = () =>
  useQuery({ queryKey: ['status'], queryFn: () => unwrap(api.GET('/v1/status')), refetchInterval: pollIntervalMs });

export const refetchOperations = () => invalidateQueries('status', 'jobs', 'parked');

/** Formats how long ago `time` was. `now` comes from the server, because the browser's clock may be wrong. */
export function formatAge(time: string | undefined, now: string | undefined) {
  if (!time || !now) return dash;
  const seconds = Math.max(Date.parse(now) - Date.parse(time), 0) / 1000;
  if (seconds < 120) return t('operations.seconds', { count: round(seconds, 1) });
  return seconds < 7200
    ? t('operations.minutes', { count: Math.round(seconds / 60) })
    : t('operations.hours', { count: Math.round(seconds / 3600) });
}

export const formatSpace = (bytes: number) =>
  bytes < 2 ** 30 ? `${formatNumber(Math.floor(bytes / 2 ** 20))} MiB` : `${formatNumber(bytes / 2 ** 30, 1)} GiB`;

/** Adds up 64-bit counts, which the API sends as strings. */
export const sum = (counts: string[]) => counts.reduce((total, count) => total + Number(count), 0);

export const earliest = (times: (string | undefined)[]) =>
  times.filter((time) => time !== undefined).sort((a, b) => Date.parse(a) - Date.parse(b))[0];
