import { useCampaignName } from '../../api/queries';
import type { V1Status } from '../../generated/api';
import { t, translateName } from '../../i18n';
import { Notice } from '../../ui/states';
import { formatAge, formatSpace } from './status';

/** Says what is wrong with the databases, the disks and the copies, and what to do about it. */
export function Problems({ status }: { status: V1Status }) {
  const campaignName = useCampaignName();
  const { read_time, databases, disks, backlogs, due_reports } = status;
  return (
    <>
      {databases
        .filter(({ up }) => !up)
        .map(({ role, name, readable, localized_problem }) => (
          <Notice key={role + name} tone="danger">
            {t(readable ? 'operations.noWrites' : 'operations.down', { role: translateName('database', role), name })}
            <small>{localized_problem}</small>
          </Notice>
        ))}
      {disks
        .filter(({ low }) => low)
        .map(({ directory, free_bytes, min_free_bytes }) => (
          <Notice key={directory} tone="danger">
            {t('operations.lowSpace', {
              directory,
              free: formatSpace(Number(free_bytes)),
              needed: formatSpace(Number(min_free_bytes)),
            })}
          </Notice>
        ))}
      {backlogs
        .filter(({ late }) => late)
        .map(({ shard, destination, oldest_time }) => (
          <Notice key={shard + destination} tone="danger">
            {t('operations.lateDelivery', {
              shard,
              destination: t(`destination.${destination}`),
              age: formatAge(oldest_time, read_time),
            })}
          </Notice>
        ))}
      {due_reports
        .filter(({ late }) => late)
        .map(({ campaign_id, due_time }) => (
          <Notice key={campaign_id} tone="danger">
            {t('operations.lateReport', { name: campaignName(campaign_id), age: formatAge(due_time, read_time) })}
          </Notice>
        ))}
      {due_reports
        .filter(({ awaits_rebuild }) => awaits_rebuild)
        .map(({ campaign_id }) => (
          <Notice key={campaign_id} tone="warning">
            {t('operations.awaitsRebuild', { name: campaignName(campaign_id) })}
          </Notice>
        ))}
    </>
  );
}
