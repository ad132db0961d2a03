import { useQuery } from '@tanstack/react-query';
import { answer, api } from '../api/client';
import { CallerContext } from '../api/queries';
import { session } from '../api/session';
import { language } from '../i18n';
import { Loaded } from '../ui/states';
import { Shell } from './Shell';
import { SignIn } from './SignIn';

export function App() {
  language.useValue();
  const { token, refused } = session.useValue();
  return token ? <SignedIn key={token} /> : <SignIn refused={refused} />;
}

function SignedIn() {
  const me = useQuery({ queryKey: ['me'], queryFn: () => answer(api.GET('/v1/me')), staleTime: Infinity });
  if (!me.data) {
    return (
      <main className="alone">
        <Loaded query={me}>{() => null}</Loaded>
      </main>
    );
  }
  return (
    <CallerContext value={me.data}>
      <Shell />
    </CallerContext>
  );
}
