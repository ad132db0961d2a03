import { t } from '../../i18n';
import { formatNumber } from '../../i18n/format';
import { Chart } from '../../ui/Chart';
import { Card } from '../../ui/layout';
import { EmptyState, WithQuery } from '../../ui/states';
import { useTrend, type ReportSelection } from './queries';

const lines = [
  { name: 'passRate', figure: 'pass_rate', color: '--pass-dark' },
  { name: 'goodRate', figure: 'good_rate', color: '--good' },
  { name: 'excellentRate', figure: 'excellent_rate', color: '--excellent' },
] as const;

export function Trend({ selection }: { selection: ReportSelection }) {
  const trend = useTrend(selection);
  return (
    <Card title={t('reports.trend')} note={t(trend.data?.crosses_standards ? 'standardChanged' : 'reports.trendNote')}>
      <WithQuery query={trend}>
        {({ points }) =>
          points.length < 2 ? (
            <EmptyState title={t('reports.noTrend')}>{t('reports.noTrendHint')}</EmptyState>
          ) : (
            <Chart
              type="line"
              title={t('academicYear')}
              labels={points.map(({ label, standard_changed }) => label.replace(/-\d\d/, '–') + (standard_changed ? ' *' : ''))}
              series={lines.map(({ name, figure, color }) => ({
                name: t(name),
                color,
                values: points.map(({ figures }) => figures?.[figure] && figures[figure] * 100),
              }))}
              format={(value) => `${formatNumber(value, 1)}%`}
              range={[0, 100]}
            />
          )
        }
      </WithQuery>
    </Card>
  );
}
