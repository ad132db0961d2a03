import { useAbilities } from '../../api/abilities';
import { api, unwrap } from '../../api/client';
import { invalidateQueries } from '../../api/queries';
import type { ReportSnapshot } from '../../generated/api';
import { t } from '../../i18n';
import { formatList, formatTime } from '../../i18n/format';
import { ActionButton } from '../../ui/buttons';
import { Icon } from '../../ui/Icon';
import { Badge } from '../../ui/layout';
import { Notice } from '../../ui/states';

/** Shows when the report was last refreshed, and whether another refresh is due. */
export function Freshness({ snapshot }: { snapshot: ReportSnapshot }) {
  const { isAdmin } = useAbilities();
  const { campaign_id, ready, refresh_due, refresh_time, cutoff_time } = snapshot;
  const refresh = async () => {
    await unwrap(api.POST('/v1/campaigns/{campaign_id}/report:refresh', { params: { path: { campaign_id } }, body: {} }));
    await invalidateQueries('summary');
  };
  return (
    <>
      {ready && (
        <span className="freshness muted" title={cutoff_time && t('reports.cutoff', { time: formatTime(cutoff_time) })}>
          <Icon name="clock" />
          {t('reports.refreshed', { time: formatTime(refresh_time) })}
        </span>
      )}
      {refresh_due && <Badge tone="warning">{t('reports.due')}</Badge>}
      {refresh_due && isAdmin && <ActionButton label={t('reports.refresh')} action={refresh} />}
    </>
  );
}

export function SnapshotWarnings({ snapshot }: { snapshot: ReportSnapshot }) {
  return (
    <>
      {snapshot.parked_events > 0 && <Notice tone="warning">{t('reports.parked', { count: snapshot.parked_events })}</Notice>}
      {snapshot.standards.length > 1 && <Notice>{t('reports.rescoring', { standards: formatList(snapshot.standards) })}</Notice>}
    </>
  );
}
