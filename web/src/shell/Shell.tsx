import { Component, lazy, Suspense, type ComponentType, type ReactNode } from 'react';
import { Link, Redirect, Route, Switch, useLocation } from 'wouter';
import { useCaller } from '../api/queries';
import { signOut } from '../api/session';
import { FollowedJob } from '../domain/FollowedJob';
import { pageUrl, useUrlParams } from '../domain/urlParams';
import { AuditPage } from '../features/audit/AuditPage';
import { ReportsPage } from '../features/reports/ReportsPage';
import { ResultsPage } from '../features/results/ResultsPage';
import { UnsavedNotice } from '../features/results/unsaved';
import { StudentPage } from '../features/student/StudentPage';
import { StudentsPage } from '../features/students/StudentsPage';
import { WaitingTransfersNotice } from '../features/students/Transfers';
import type { Role } from '../generated/api';
import { t, type KeyWithoutParams } from '../i18n';
import { Card } from '../ui/layout';
import { EmptyState, ErrorNotice, Loading } from '../ui/states';
import { Brand, LanguageButton } from './Brand';

// Many users never open these pages, so each is downloaded when it is first shown.
const CampaignsPage = lazy(async () => ({ default: (await import('../features/campaigns/CampaignsPage')).CampaignsPage }));
const ImportPage = lazy(async () => ({ default: (await import('../features/imports/ImportPage')).ImportPage }));
const OperationsPage = lazy(async () => ({ default: (await import('../features/operations/OperationsPage')).OperationsPage }));
const SchoolsPage = lazy(async () => ({ default: (await import('../features/schools/SchoolsPage')).SchoolsPage }));
const StandardsPage = lazy(async () => ({ default: (await import('../features/standards/StandardsPage')).StandardsPage }));
const TokensPage = lazy(async () => ({ default: (await import('../features/tokens/TokensPage')).TokensPage }));

interface Section {
  path: string;
  name: KeyWithoutParams;
  page: ComponentType;
}

const reports: Section = { path: '/reports', name: 'nav.reports', page: ReportsPage };
const results: Section = { path: '/results', name: 'nav.results', page: ResultsPage };
const imports: Section = { path: '/import', name: 'nav.import', page: ImportPage };
const students: Section = { path: '/students', name: 'nav.students', page: StudentsPage };
const audit: Section = { path: '/audit', name: 'nav.audit', page: AuditPage };

/** Each role's menu. The first section is its home page. This is not access control: the server enforces that. */
const sectionsByRole: Partial<Record<Role, Section[]>> = {
  ROLE_ADMIN: [
    reports,
    results,
    imports,
    students,
    { path: '/campaigns', name: 'nav.campaigns', page: CampaignsPage },
    { path: '/schools', name: 'nav.schools', page: SchoolsPage },
    { path: '/standards', name: 'nav.standards', page: StandardsPage },
    { path: '/tokens', name: 'nav.tokens', page: TokensPage },
    audit,
    { path: '/operations', name: 'nav.operations', page: OperationsPage },
  ],
  ROLE_ANALYST: [reports],
  ROLE_TEACHER: [results, imports, students, reports, audit],
};

export function Shell() {
  const caller = useCaller();
  const [path] = useLocation();
  const [{ campaign, school }] = useUrlParams();
  const sections = sectionsByRole[caller.role] ?? [];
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
        {caller.role === 'ROLE_TEACHER' && caller.school && <WaitingTransfersNotice school={caller.school.id} />}
        <FollowedJob />
        <ErrorBoundary key={path}>
          <Switch>
            {sections.map((section) => (
              <Route key={section.path} path={section.path}>
                <Suspense fallback={<Loading />}>
                  <section.page />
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

/** Shows an error in place of a page that failed to render. Without it, React would blank the whole app. */
class ErrorBoundary extends Component<{ children: ReactNode }, { error?: unknown }> {
  override state: { error?: unknown } = {};

  static getDerivedStateFromError = (error: unknown) => ({ error });

  override render() {
    return this.state.error ? <ErrorNotice error={this.state.error} retry={() => location.reload()} /> : this.props.children;
  }
}
