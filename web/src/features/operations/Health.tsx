import { t } from '../../i18n';
import { formatNumber } from '../../i18n/format';
import { Tile } from '../../ui/layout';
import { WithQuery } from '../../ui/states';
import { Problems } from './Problems';
import { earliest, formatAge, formatSpace, sum, useStatus } from './status';

export function Health() {
  return (
    <WithQuery query={useStatus()}>
      {(status) => {
        const { read_time, databases, disks, backlogs, parked, due_reports, job_queues } = status;
        const downDatabases = databases.filter(({ up }) => !up);
        const parkedCount = sum(parked.map(({ events }) => events));
        const describeOldest = (times: (string | undefined)[]) =>
          earliest(times) && t('operations.oldest', { age: formatAge(earliest(times), read_time) });
        return (
          <>
            <Problems status={status} />
            <div className="tiles">
              <Tile
                label={t('operations.databases')}
                value={`${databases.length - downDatabases.length} / ${databases.length}`}
                tone={downDatabases.length > 0 ? 'danger' : undefined}
              />
              {disks.length > 0 && (
                <Tile
                  label={t('operations.freeSpace')}
                  value={formatSpace(Math.min(...disks.map(({ free_bytes }) => Number(free_bytes))))}
                  tone={disks.some(({ low }) => low) ? 'danger' : undefined}
                />
              )}
              <Tile
                label={t('operations.waiting')}
                value={formatNumber(sum(backlogs.map(({ events }) => events)))}
                note={describeOldest(backlogs.map((backlog) => backlog.oldest_time))}
                tone={backlogs.some(({ late }) => late) ? 'danger' : undefined}
              />
              <Tile label={t('parked.title')} value={formatNumber(parkedCount)} tone={parkedCount > 0 ? 'warning' : undefined} />
              <Tile
                label={t('operations.dueReports')}
                value={formatNumber(due_reports.length)}
                note={describeOldest(due_reports.map((report) => report.due_time))}
                tone={due_reports.some(({ late }) => late) ? 'danger' : undefined}
              />
              <Tile
                label={t('operations.openJobs')}
                value={formatNumber(sum(job_queues.flatMap(({ receiving, queued, running }) => [receiving, queued, running])))}
                note={describeOldest(job_queues.map((queue) => queue.oldest_time))}
              />
            </div>
          </>
        );
      }}
    </WithQuery>
  );
}
