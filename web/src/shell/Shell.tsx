import { Component, Suspense, type ReactNode } from 'react';
import { Link, Redirect, Route, Switch, useLocation } from 'wouter';
import { useAbilities } from '../api/abilities';
import { useCaller, useSchools } from '../api/queries';
import { signOut } from '../api/session';
import { FollowedJob } from '../domain/FollowedJob';
import { pageUrl, useUrlParams } from '../domain/urlParams';
import { UnsavedNotice } from '../features/results/unsaved';
import { StudentPage } from '../features/student/StudentPage';
import { WaitingTransfersNotice } from '../features/students/Transfers';
import { t } from '../i18n';
import { Card } from '../ui/layout';
import { EmptyState, ErrorNotice, Loading, WithQuery } from '../ui/states';
import { Brand, LanguageButton } from './Brand';
import { sectionsFor } from './sections';

export function Shell() {
  const caller = useCaller();
  const [path] = useLocation();
  const [{ campaign, school }] = useUrlParams();
  const can = useAbilities();
  const sections = sectionsFor(can);
  return (
    <>
      <a className="skip-link" href="#content">
        {t('skipToContent')}
      </a>
      <header className="top-bar">
        <Link href="/">
          <Brand />
        </Link>
        {sections.length > 1 && (
          <nav aria-label={t('nav')}>
            {sections.map((section) => (
              <Link
                key={section.path}
                href={pageUrl(section.path, { campaign, school })}
                aria-current={path === section.path ? 'page' : undefined}
              >
                {t(section.name)}
              </Link>
            ))}
          </nav>
        )}
        <div className="account">
          <span className="muted">
            {caller.school?.name ?? [t(`role.${caller.role}`), caller.region].filter(Boolean).join(' · ')}
          </span>
          <LanguageButton />
          <button type="button" className="quiet" onClick={() => signOut()}>
            {t('signOut')}
          </button>
        </div>
      </header>
      <main id="content">
        <UnsavedNotice />
        {can.onlySchoolId > 0 && !can.isLimitedToClasses && <WaitingTransfersNotice school={can.onlySchoolId} />}
        <FollowedJob />
        <ErrorBoundary key={path}>
          <Switch>
            {sections.map((section) => (
              <Route key={section.path} path={section.path}>
                <Suspense fallback={<Loading />}>
                  {can.hasSeveralSchools && !can.isAdmin ? (
                    <AfterSchoolsLoad>
                      <section.page />
                    </AfterSchoolsLoad>
                  ) : (
                    <section.page />
                  )}
                </Suspense>
              </Route>
            ))}
            <Route path="/students/:id">{({ id }) => <StudentPage id={id} />}</Route>
            <Route path="/">
              <Redirect to={sections[0]?.path ?? '/students/me'} replace />
            </Route>
            <Route>
              <Card>
                <EmptyState title={t('pageNotFound')}>
                  <Link href="/">{t('home')}</Link>
                </EmptyState>
              </Card>
            </Route>
          </Switch>
        </ErrorBoundary>
      </main>
    </>
  );
}

/** Holds a page back until the caller's schools are known, because it opens on the first of them. */
function AfterSchoolsLoad({ children }: { children: ReactNode }) {
  return <WithQuery query={useSchools()}>{() => children}</WithQuery>;
}

/** Shows an error in place of a page that failed to render. Without it, React would blank the whole app. */
class ErrorBoundary extends Component<{ children: ReactNode }, { error?: unknown }> {
  override state: { error?: unknown } = {};

  static getDerivedStateFromError = (error: unknown) => ({ error });

  override render() {
    return this.state.error ? <ErrorNotice error={this.state.error} retry={() => location.reload()} /> : this.props.children;
  }
}
