import { Link } from 'wouter';
import { FillTemplateButton } from '../../domain/FillTemplateDialog';
import { pageUrl } from '../../domain/urlParams';
import { t } from '../../i18n';
import type { SchoolPath } from './Check';

/** Leads to the lists and files that go with a school's submission. */
export function Related({ path: { campaign_id, school_id }, subtitle }: { path: SchoolPath; subtitle: string }) {
  const link = (label: string, path: string, tab: string) => (
    <Link className="button" href={pageUrl(path, { campaign: campaign_id, school: school_id, tab })}>
      {label}
    </Link>
  );
  return (
    <div className="actions no-print">
      {link(t('followUp.excuses'), '/follow-up', 'excuses')}
      {link(t('followUp.failures'), '/follow-up', 'failures')}
      {link(t('summarySheet.open'), '/reports', 'summary')}
      <FillTemplateButton campaignId={campaign_id} schoolId={school_id} subtitle={subtitle} />
    </div>
  );
}
