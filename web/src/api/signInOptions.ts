import { useQuery } from '@tanstack/react-query';
import { browserApi, unwrap } from './client';

export const useSignInOptions = () =>
  useQuery({ queryKey: ['signInOptions'], queryFn: () => unwrap(browserApi.GET('/v1/signInOptions')), staleTime: Infinity });
