import { Link } from 'wouter';
import { useCaller } from '../../api/queries';
import { sexOptions } from '../../domain/options';
import { addressOf, useAddress } from '../../domain/urlParams';
import { WithCampaign, type Setting } from '../../domain/WithCampaign';
import type { Report } from '../../generated/api';
import { t } from '../../i18n';
import { totalCode } from '../../i18n/format';
import { Card, Page } from '../../ui/layout';
import { Empty, Loaded } from '../../ui/states';
import { Comparison } from './Comparison';
import { Distribution } from './Distribution';
import { ExportReport } from './ExportReport';
import { Filters, Trail } from './Filters';
import { Freshness, SnapshotWarnings } from './Freshness';
import { ItemsByGrade } from './ItemsByGrade';
import { Headline } from './KeyFigures';
import { useHeadline, type Scope } from './queries';
import { Trend } from './Trend';

export function ReportsPage() {
  return <WithCampaign title={t('nav.reports')}>{(setting) => <Reports setting={setting} />}</WithCampaign>;
}

function Reports({ setting }: { setting: Setting }) {
  const caller = useCaller();
  const [address] = useAddress();
  const wanted: Scope = {
    campaign_id: setting.campaign.id,
    item: setting.standard.items.some(({ code }) => code === address.item) ? address.item : totalCode,
    filter: {
      region: address.region,
      school_id: caller.school?.id ?? address.school,
      grade: address.grade,
      class_name: address.class,
      sex: sexOptions().find(([sex]) => sex === address.sex)?.[0],
    },
  };
  const headline = useHeadline(wanted);
  const snapshot = headline.data?.snapshot;
  const scope = { ...wanted, snapshot: snapshot?.snapshot_id };
  return (
    <Page
      title={t('nav.reports')}
      lead={<Trail setting={setting} />}
      actions={
        <>
          {snapshot && <Freshness snapshot={snapshot} />}
          <ExportReport scope={scope} campaign={setting.campaign} />
        </>
      }
    >
      <Filters setting={setting} scope={scope} />
      <div className="stack" aria-busy={headline.isPlaceholderData}>
        <Loaded query={headline}>{(report) => <Panels setting={setting} scope={scope} report={report} />}</Loaded>
      </div>
    </Page>
  );
}

function Panels({ setting, scope, report }: { setting: Setting; scope: Scope; report: Report }) {
  const mayImport = useCaller().role !== 'ROLE_ANALYST';
  const row = report.rows[0];
  if (!report.snapshot?.ready) {
    return (
      <Card>
        <Empty title={t('reports.none')}>
          {t('reports.noneHint')}
          {mayImport && <Link href={addressOf('/import', { campaign: scope.campaign_id })}>{t('import.title')}</Link>}
        </Empty>
      </Card>
    );
  }
  if (row?.withheld) {
    return (
      <Card>
        <Empty title={t('withheld')}>{t('withheld.why', { size: report.min_group_size })}</Empty>
      </Card>
    );
  }
  return (
    <>
      <SnapshotWarnings snapshot={report.snapshot} />
      <Headline setting={setting} scope={scope} figures={row?.figures} />
      <div className="pair">
        <Distribution figures={row?.figures} standard={setting.standard} />
        <Trend scope={scope} />
      </div>
      <Comparison scope={scope} minGroupSize={report.min_group_size} />
      <ItemsByGrade scope={scope} standard={setting.standard} />
    </>
  );
}
