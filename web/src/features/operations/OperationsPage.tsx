import { t } from '../../i18n';
import { Page } from '../../ui/layout';
import { Cluster } from './Cluster';
import { DeliveryLag } from './DeliveryLag';
import { Health } from './Health';
import { Jobs } from './Jobs';
import { ParkedEvents } from './ParkedEvents';
import { Reconciliation } from './Reconciliation';

/** Each section fetches its own data, so that the others still work when one section's database is down. */
export function OperationsPage() {
  return (
    <Page title={t('nav.operations')} subtitle={t('operations.subtitle')}>
      <Health />
      <DeliveryLag />
      <Cluster />
      <ParkedEvents />
      <Reconciliation />
      <Jobs />
    </Page>
  );
}
