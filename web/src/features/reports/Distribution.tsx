import type { ReportFigures, Standard } from '../../generated/api';
import { t, word } from '../../i18n';
import { list, number, percent } from '../../i18n/format';
import { Chart } from '../../ui/Chart';
import { Card } from '../../ui/layout';
import { Empty } from '../../ui/states';

const levels = ['excellent', 'good', 'pass', 'fail'] as const;

const sharesOf = (figures: ReportFigures) =>
  levels.map((level) => ({ level, count: figures[`${level}_count`], share: figures[`${level}_count`] / figures.scored_count }));

/** The four levels side by side, always best first. */
export function LevelBar({ figures }: { figures: ReportFigures }) {
  if (figures.scored_count === 0) return null;
  const shares = sharesOf(figures);
  const description = list(shares.map(({ level, share }) => `${t(`band.${level}`)} ${percent(share)}`));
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
        <Empty title={t('reports.noScores')}>{t('reports.noScoresHint')}</Empty>
      </Card>
    );
  }
  const scores = figures.distribution?.scores ?? [];
  // Such as BMI's, which name a value's range and not a score.
  const ownBands = figures.distribution?.bands.filter(({ band }) => !standard.bands.some(({ name }) => name === band)) ?? [];
  return (
    <Card title={t('reports.bands')} note={t('reports.scored', { count: figures.scored_count })}>
      <LevelBar figures={figures} />
      <dl className="legend">
        {sharesOf(figures).map(({ level, count, share }) => (
          <div key={level} className={`level-${level}`}>
            <dt>{t(`band.${level}`)}</dt>
            <dd>
              <strong>{percent(share)}</strong> <span className="muted">{number(count)}</span>
            </dd>
          </div>
        ))}
        {ownBands.map(({ band, count }) => (
          <div key={band}>
            <dt>{word('band', band)}</dt>
            <dd>
              <strong>{percent(count / figures.scored_count)}</strong> <span className="muted">{number(count)}</span>
            </dd>
          </div>
        ))}
      </dl>
      <Chart
        type="bar"
        title={t('score')}
        labels={scores.map(({ from }, i) => (i < scores.length - 1 ? `${from}–${from + 9}` : `${from}+`))}
        series={[{ name: t('students'), values: scores.map(({ count }) => count), color: '--chart' }]}
        format={number}
      />
    </Card>
  );
}
