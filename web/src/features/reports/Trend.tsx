import { t } from '../../i18n';
import { number } from '../../i18n/format';
import { Chart } from '../../ui/Chart';
import { Card } from '../../ui/layout';
import { Empty, Loaded } from '../../ui/states';
import { useTrend, type Scope } from './queries';

const lines = [
  { name: 'passRate', figure: 'pass_rate', color: '--pass-line' },
  { name: 'goodRate', figure: 'good_rate', color: '--good' },
  { name: 'excellentRate', figure: 'excellent_rate', color: '--excellent' },
] as const;

export function Trend({ scope }: { scope: Scope }) {
  const trend = useTrend(scope);
  return (
    <Card title={t('reports.trend')} note={t(trend.data?.crosses_standards ? 'standardChanged' : 'reports.trendNote')}>
      <Loaded query={trend}>
        {({ points }) =>
          points.length < 2 ? (
            <Empty title={t('reports.noTrend')}>{t('reports.noTrendHint')}</Empty>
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
              format={(value) => `${number(value, 1)}%`}
              range={[0, 100]}
            />
          )
        }
      </Loaded>
    </Card>
  );
}
