import type { ReportFigures, Standard } from '../../generated/api';
import { t } from '../../i18n';
import { bandLabelAmong, formatList, formatNumber, formatPercent } from '../../i18n/format';
import { Chart } from '../../ui/Chart';
import { Card } from '../../ui/layout';
import { EmptyState } from '../../ui/states';

const levels = ['excellent', 'good', 'pass', 'fail'] as const;

const sharesOf = (figures: ReportFigures) =>
  levels.map((level) => ({ level, count: figures[`${level}_count`], share: figures[`${level}_count`] / figures.scored_count }));

/** A stacked bar of the share of students at each of the four levels, best level first. */
export function LevelBar({ figures }: { figures: ReportFigures }) {
  if (figures.scored_count === 0) return null;
  const shares = sharesOf(figures);
  const description = formatList(shares.map(({ level, share }) => `${t(`band.${level}`)} ${formatPercent(share)}`));
  return (
    <div className="level-bar" role="img" aria-label={description} title={description}>
      {shares.map(
        ({ level, count }) => count > 0 && <span key={level} className={`level-${level}`} style={{ flexGrow: count }} />,
      )}
    </div>
  );
}

export function Distribution({ figures, standard }: { figures?: ReportFigures; standard: Standard }) {
  if (!figures?.scored_count) {
    return (
      <Card title={t('reports.bands')}>
        <EmptyState title={t('reports.noScores')}>{t('reports.noScoresHint')}</EmptyState>
      </Card>
    );
  }
  const scores = figures.distribution?.scores ?? [];
  // Some items have their own bands, which classify the value and not the score. BMI has "overweight", for example.
  const itemBands = figures.distribution?.bands.filter(({ band }) => !standard.bands.some(({ name }) => name === band)) ?? [];
  return (
    <Card title={t('reports.bands')} note={t('reports.scored', { count: figures.scored_count })}>
      <LevelBar figures={figures} />
      <dl className="legend">
        {sharesOf(figures).map(({ level, count, share }) => (
          <div key={level} className={`level-${level}`}>
            <dt>{t(`band.${level}`)}</dt>
            <dd>
              <strong>{formatPercent(share)}</strong> <span className="muted">{formatNumber(count)}</span>
            </dd>
          </div>
        ))}
        {itemBands.map(({ band, count }) => (
          <div key={band}>
            <dt>{bandLabelAmong(standard.band_names, band)}</dt>
            <dd>
              <strong>{formatPercent(count / figures.scored_count)}</strong> <span className="muted">{formatNumber(count)}</span>
            </dd>
          </div>
        ))}
      </dl>
      <Chart
        type="bar"
        title={t('score')}
        labels={scores.map(({ from }, i) => (i < scores.length - 1 ? `${from}–${from + 9}` : `${from}+`))}
        series={[{ name: t('students'), values: scores.map(({ count }) => count), color: '--chart' }]}
        format={formatNumber}
      />
    </Card>
  );
}
