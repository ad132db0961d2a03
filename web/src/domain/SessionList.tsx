import { useQuery } from '@tanstack/react-query';
import { api, unwrap } from '../api/client';
import { invalidateQueries } from '../api/queries';
import { t } from '../i18n';
import { formatTime } from '../i18n/format';
import { ActionButton } from '../ui/buttons';
import { Badge } from '../ui/layout';
import { WithQuery } from '../ui/states';

// A user agent also names the browsers and systems that it descends from, so the most specific comes first.
const browsers = { MicroMessenger: 'WeChat', 'Edg/': 'Edge', Firefox: 'Firefox', Chrome: 'Chrome', Safari: 'Safari' };
const systems = { Android: 'Android', iPhone: 'iPhone', iPad: 'iPad', Windows: 'Windows', Mac: 'macOS', Linux: 'Linux' };

function describeDevice(userAgent: string) {
  const names = [browsers, systems].map((known) => Object.entries(known).find(([mark]) => userAgent.includes(mark))?.[1]);
  return names.filter(Boolean).join(' · ') || userAgent.slice(0, 40) || t('sessions.unknownDevice');
}

async function end(call: Promise<unknown>) {
  await call;
  await invalidateQueries('sessions');
}

/** Lists a person's sessions, and offers to end them. Without `userId`, they are the caller's own. */
export function SessionList({ userId }: { userId?: string }) {
  const query = useQuery({
    queryKey: ['sessions', userId],
    queryFn: async () => (await unwrap(api.GET('/v1/sessions', { params: { query: { user_id: userId } } }))).sessions,
  });
  return (
    <WithQuery query={query}>
      {(sessions) => (
        <>
          {sessions.length === 0 && <p className="muted">{t('sessions.none')}</p>}
          <ul className="action-list">
            {sessions.map(({ id, user_agent, address, last_use_time, current }) => (
              <li key={id}>
                <span className="two-lines wrap">
                  {describeDevice(user_agent)}
                  <small className="muted">{t('sessions.lastUse', { time: formatTime(last_use_time), address })}</small>
                </span>
                {current ? (
                  <Badge tone="success">{t('sessions.current')}</Badge>
                ) : (
                  <ActionButton
                    label={t('sessions.end')}
                    variant="quiet"
                    action={() => end(api.DELETE('/v1/sessions/{session_id}', { params: { path: { session_id: id } } }))}
                  />
                )}
              </li>
            ))}
          </ul>
          {sessions.filter(({ current }) => !current).length > 1 && (
            <div>
              <ActionButton
                label={t(userId ? 'sessions.endAll' : 'sessions.endOthers')}
                action={() => end(api.POST('/v1/sessions:end', { body: { user_id: userId } }))}
              />
            </div>
          )}
        </>
      )}
    </WithQuery>
  );
}
