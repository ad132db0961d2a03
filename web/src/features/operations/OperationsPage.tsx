import { t } from '../../i18n';
import { Page } from '../../ui/layout';
import { Cluster } from './Cluster';
import { Delivery } from './DeliveryLag';
import { Health } from './Health';
import { Jobs } from './Jobs';
import { ParkedEvents } from './ParkedEvents';
import { Reconciliation } from './Reconciliation';

/** Each section fetches what it shows, so that one database's outage blanks no other section. */
export function OperationsPage() {
  return (
    <Page title={t('nav.operations')} lead={t('operations.lead')}>
      <Health />
      <Delivery />
      <Cluster />
      <ParkedEvents />
      <Reconciliation />
      <Jobs />
    </Page>
  );
}
