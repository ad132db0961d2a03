import { useState } from 'react';
import type { Item, ReportRow, Standard } from '../../generated/api';
import { t } from '../../i18n';
import { fixed, gradeName, itemName, percent, totalCode, unitName, valueText } from '../../i18n/format';
import { unique } from '../../lib/unique';
import { Tabs } from '../../ui/fields';
import { Card } from '../../ui/layout';
import { Empty, Loaded } from '../../ui/states';
import { Table } from '../../ui/Table';
import { useFigures, type Scope } from './queries';

const measures = ['passRate', 'meanScore', 'meanValue'] as const;
type Measure = (typeof measures)[number];

export function ItemsByGrade({ scope, standard }: { scope: Scope; standard: Standard }) {
  const [measure, setMeasure] = useState<Measure>('passRate');
  const figures = useFigures({ ...scope, item: '' }, ['REPORT_DIMENSION_GRADE', 'REPORT_DIMENSION_ITEM']);
  return (
    <Card
      title={t('reports.itemsByGrade')}
      note={measure !== 'meanValue' && t('reports.shading')}
      actions={
        <Tabs
          label={t('reports.measure')}
          value={measure}
          options={measures.map((name) => [name, t(name)])}
          onChange={setMeasure}
        />
      }
    >
      <Loaded query={figures}>
        {(all) => {
          const rows = all.filter(
            (row) => row.withheld || (measure === 'meanValue' ? row.figures?.count : row.figures?.scored_count),
          );
          if (rows.length === 0) return <Empty title={t('reports.noMatch')} />;
          const grades = unique(rows.map((row) => row.group?.grade ?? 0));
          return (
            <div className="heat">
              <Table
                rows={standard.items.filter(({ code }) => rows.some((row) => row.item === code))}
                columns={[
                  {
                    title: t('item'),
                    cell: (item) => (
                      <>
                        {item.code === totalCode ? <strong>{itemName(item)}</strong> : itemName(item)}{' '}
                        {measure === 'meanValue' && <span className="muted">{unitName(item)}</span>}
                      </>
                    ),
                  },
                  ...grades.map((grade) => ({
                    title: gradeName(grade),
                    cell: (item: Item) => (
                      <Heat
                        item={item}
                        measure={measure}
                        row={rows.find((row) => row.item === item.code && row.group?.grade === grade)}
                      />
                    ),
                  })),
                ]}
              />
            </div>
          );
        }}
      </Loaded>
    </Card>
  );
}

function Heat({ item, measure, row }: { item: Item; measure: Measure; row?: ReportRow }) {
  if (!row?.figures) return row?.withheld && <small className="muted">{t('withheld')}</small>;
  const { mean = 0, mean_score = 0, pass_rate = 0 } = row.figures;
  if (measure === 'meanValue') return <span className="heat-cell">{valueText(item, Number(mean.toFixed(1)))}</span>;
  const shortfall = measure === 'passRate' ? (1 - pass_rate) / 0.4 : (85 - mean_score) / 30;
  return (
    <span className="heat-cell" style={{ backgroundColor: `rgb(var(--heat) / ${Math.min(Math.max(shortfall, 0), 1) * 0.6})` }}>
      {measure === 'passRate' ? percent(pass_rate, 0) : fixed(mean_score)}
    </span>
  );
}
