import { QueryClientProvider } from '@tanstack/react-query';
import { createRoot } from 'react-dom/client';
import { queryClient } from './api/queries';
import { session, signInFromLink } from './api/session';
import { App } from './shell/App';
import './styles/index.css';

// Clear the cache on sign-in and sign-out, so that the next user never sees the last one's data.
session.subscribe(() => queryClient.clear());

signInFromLink();
addEventListener('hashchange', signInFromLink);

createRoot(document.getElementById('app') as HTMLElement).render(
  <QueryClientProvider client={queryClient}>
    <App />
  </QueryClientProvider>,
);
