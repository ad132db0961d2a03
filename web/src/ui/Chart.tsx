import { lazy, Suspense, type ComponentProps } from 'react';

// The chart library is a third of the app, and no page needs it for its first words.
const ChartCanvas = lazy(() => import('./ChartCanvas'));

export function Chart(props: ComponentProps<typeof ChartCanvas>) {
  return (
    <Suspense fallback={<div className="chart" />}>
      <ChartCanvas {...props} />
    </Suspense>
  );
}
