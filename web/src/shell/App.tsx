import { useQuery } from '@tanstack/react-query';
import { api, unwrap } from '../api/client';
import { CallerContext } from '../api/queries';
import { session } from '../api/session';
import { language } from '../i18n';
import { WithQuery } from '../ui/states';
import { Shell } from './Shell';
import { SignIn } from './SignIn';

export function App() {
  language.useValue(); // renders the whole app again when the language changes
  const { token, tokenRejected } = session.useValue();
  return token ? <SignedIn key={token} /> : <SignIn tokenRejected={tokenRejected} />;
}

function SignedIn() {
  const me = useQuery({ queryKey: ['me'], queryFn: () => unwrap(api.GET('/v1/me')), staleTime: Infinity });
  if (!me.data) {
    return (
      <main className="narrow">
        <WithQuery query={me}>{() => null}</WithQuery>
      </main>
    );
  }
  return (
    <CallerContext value={me.data}>
      <Shell />
    </CallerContext>
  );
}
