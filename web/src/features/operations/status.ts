import { useQuery } from '@tanstack/react-query';
import { answer, api } from '../../api/client';
import { refetch, useCampaigns } from '../../api/queries';
import { t } from '../../i18n';
import { dash } from '../../i18n/format';

export const pollInterval = 3000;

/** The deployment's unfinished work. The sections share one poll. */
export const useStatus = () =>
  useQuery({ queryKey: ['status'], queryFn: () => answer(api.GET('/v1/status')), refetchInterval: pollInterval });

export const refetchOperations = () => refetch('status', 'jobs', 'parked');

export function useCampaignName() {
  const campaigns = useCampaigns().data;
  return (id: number) => (id ? (campaigns?.find((campaign) => campaign.id === id)?.name ?? `#${id}`) : '');
}

/** Spells how long before the server's `now` a time was, so that a wrong clock here does not matter. */
export function age(time: string | undefined, now: string | undefined) {
  if (!time || !now) return dash;
  const seconds = Math.max(Date.parse(now) - Date.parse(time), 0) / 1000;
  if (seconds < 120) return t('operations.seconds', { count: Number(seconds.toFixed(1)) });
  return seconds < 7200
    ? t('operations.minutes', { count: Math.round(seconds / 60) })
    : t('operations.hours', { count: Math.round(seconds / 3600) });
}

export const sum = (counts: string[]) => counts.reduce((total, count) => total + Number(count), 0);

export const earliest = (times: (string | undefined)[]) =>
  times.filter((time) => time !== undefined).sort((a, b) => Date.parse(a) - Date.parse(b))[0];
