import type { Setting } from '../../domain/WithCampaign';
import type { ReportFigures } from '../../generated/api';
import { t } from '../../i18n';
import { fixed, number, percent, signed, totalCode, unitName, valueText } from '../../i18n/format';
import { Tile } from '../../ui/layout';
import { useCompletion, useRanking, useTrend, type Scope } from './queries';

export function Headline({ setting, scope, figures }: { setting: Setting; scope: Scope; figures?: ReportFigures }) {
  const completion = useCompletion(scope, []).data?.[0];
  const lastYear = useTrend(scope).data?.points.find((point) => point.academic_year === setting.campaign.academic_year - 1);
  const item = setting.standard.items.find(({ code }) => code === scope.item);

  const change = (figure: 'mean_score' | 'pass_rate' | 'good_rate' | 'excellent_rate', scale: number) => {
    const [now, before] = [figures?.[figure], lastYear?.figures?.[figure]];
    if (now === undefined || before === undefined) return undefined;
    return t(scale === 1 ? 'reports.change' : 'reports.changeInPoints', {
      change: signed((now - before) * scale),
    });
  };

  return (
    <dl className="tiles">
      <Tile label={t('passRate')} value={percent(figures?.pass_rate)} note={change('pass_rate', 100)} />
      <Tile label={t('goodRate')} value={percent(figures?.good_rate)} note={change('good_rate', 100)} />
      <Tile label={t('excellentRate')} value={percent(figures?.excellent_rate)} note={change('excellent_rate', 100)} />
      <Tile label={t('meanScore')} value={fixed(figures?.mean_score)} note={change('mean_score', 1)} />
      {item && item.code !== totalCode && figures?.mean !== undefined && (
        <Tile label={t('meanValue')} value={valueText(item, Number(figures.mean.toFixed(1)))} note={unitName(item)} />
      )}
      <Tile
        label={t('completion')}
        value={percent(completion?.completion_rate)}
        note={
          completion &&
          !completion.withheld &&
          t('reports.untested', { count: completion.incomplete_count, enrolled: completion.enrolled_count })
        }
      />
      {!!scope.filter.school_id && !scope.filter.class_name && <Rank scope={scope} />}
    </dl>
  );
}

function Rank({ scope }: { scope: Scope }) {
  const ranking = useRanking(scope).data;
  const row = ranking?.rows[0];
  if (!ranking || !row?.rank || ranking.school_count < 2) return null;
  return (
    <Tile
      label={t('reports.rank')}
      value={`${number(row.rank)} / ${number(ranking.school_count)}`}
      note={
        row.group?.region &&
        t('reports.regionRank', { rank: row.region_rank, count: row.region_school_count, region: row.group.region })
      }
    />
  );
}
