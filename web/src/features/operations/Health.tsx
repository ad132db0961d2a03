import { t, word } from '../../i18n';
import { number } from '../../i18n/format';
import { Tile } from '../../ui/layout';
import { Loaded, Notice } from '../../ui/states';
import { age, earliest, sum, useCampaignName, useStatus } from './status';

export function Health() {
  const campaignName = useCampaignName();
  return (
    <Loaded query={useStatus()}>
      {({ read_time, databases, backlogs, parked, due_reports, job_queues }) => {
        const down = databases.filter(({ up }) => !up);
        const parkedCount = sum(parked.map(({ events }) => events));
        const oldest = (times: (string | undefined)[]) =>
          earliest(times) && t('operations.oldest', { age: age(earliest(times), read_time) });
        return (
          <>
            {down.map(({ role, name, problem }) => (
              <Notice key={role + name} tone="danger">
                {t('operations.down', { role: word('database', role), name })}
                <small lang="en">{problem}</small>
              </Notice>
            ))}
            {due_reports
              .filter((report) => report.awaits_rebuild)
              .map(({ campaign_id }) => (
                <Notice key={campaign_id} tone="warning">
                  {t('operations.awaitsRebuild', { name: campaignName(campaign_id) })}
                </Notice>
              ))}
            <dl className="tiles">
              <Tile
                label={t('operations.databases')}
                value={`${databases.length - down.length} / ${databases.length}`}
                tone={down.length > 0 ? 'danger' : undefined}
              />
              <Tile
                label={t('operations.waiting')}
                value={number(sum(backlogs.map(({ events }) => events)))}
                note={oldest(backlogs.map((backlog) => backlog.oldest_time))}
              />
              <Tile label={t('parked.title')} value={number(parkedCount)} tone={parkedCount > 0 ? 'warning' : undefined} />
              <Tile
                label={t('operations.dueReports')}
                value={number(due_reports.length)}
                note={oldest(due_reports.map((report) => report.due_time))}
              />
              <Tile
                label={t('operations.openJobs')}
                value={number(sum(job_queues.flatMap(({ queued, running }) => [queued, running])))}
                note={oldest(job_queues.map((queue) => queue.oldest_time))}
              />
            </dl>
          </>
        );
      }}
    </Loaded>
  );
}
