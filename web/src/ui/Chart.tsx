import { lazy, Suspense, type ComponentProps } from 'react';

// The chart library is a third of the app's size. It loads lazily, so that a page's text does not wait for it.
const ChartCanvas = lazy(() => import('./ChartCanvas'));

export function Chart(props: ComponentProps<typeof ChartCanvas>) {
  return (
    <Suspense fallback={<div className="chart" />}>
      <ChartCanvas {...props} />
    </Suspense>
  );
}
