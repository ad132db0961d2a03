import { spawn } from 'node:child_process';
import { generateKeyPairSync, randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import Provider from 'oidc-provider';
import { serverBinary, serverEnvironment } from './server';

const client = { client_id: 'fitledger-web', client_secret: randomUUID() };

/** The provider's people. Their roles come in the shapes that real providers send. */
const people: Record<string, object> = {
  director: { name: 'Director Li', roles: { 'pe-office': { '1': 'example' } } },
  analyst: { name: 'Analyst Wu', roles: 'staff bureau', region: '*' },
  cook: { name: 'Cook Ma', roles: ['kitchen'] },
};

/** Starts the oidc-provider library on loopback, and a server of its own that trusts it. */
export async function startWithProvider() {
  const listener = createServer().listen(0, '127.0.0.1');
  await once(listener, 'listening');
  // The provider has another host name, so that the way back is a cross-site navigation, as it is in real use.
  const issuer = `http://localhost:${(listener.address() as AddressInfo).port}`;
  const server = await startFitledger(issuer);
  const { origin } = server;

  const provider = new Provider(issuer, {
    clients: [{ ...client, redirect_uris: [`${origin}/auth/oidc/callback`] }],
    pkce: { required: () => true },
    jwks: { keys: [generateKeyPairSync('rsa', { modulusLength: 2048 }).privateKey.export({ format: 'jwk' })] },
    cookies: { keys: [randomUUID()] },
    claims: { profile: ['name', 'roles', 'region'] },
    features: { devInteractions: { enabled: false } },
    findAccount: (_, id) => ({ accountId: id, claims: () => ({ sub: id, ...people[id] }) }),
  });
  const refusedExchanges: string[] = [];
  provider.on('grant.error', (_, error) => refusedExchanges.push(error.error_detail ?? error.message));
  const serveProtocol = provider.callback();
  listener.on('request', (request, response) => {
    void (request.url?.startsWith('/interaction/')
      ? serveSignInPage(provider, request, response)
      : serveProtocol(request, response));
  });
  return {
    origin,
    refusedExchanges,
    async stop() {
      listener.close().closeAllConnections();
      await server.stop();
    },
  };
}

/** The library leaves the sign-in page to its user. Its sample page loads a font from another host. */
async function serveSignInPage(provider: Provider, request: IncomingMessage, response: ServerResponse) {
  if (request.method !== 'POST') {
    response.setHeader('Content-Type', 'text/html').end('<form method="post"><input name="who" aria-label="Who"></form>');
    return;
  }
  const accountId = new URLSearchParams(await text(request)).get('who') ?? '';
  const grant = new provider.Grant({ accountId, clientId: client.client_id });
  grant.addOIDCScope('openid profile');
  await provider.interactionFinished(request, response, { login: { accountId }, consent: { grantId: await grant.save() } });
}

async function startFitledger(issuer: string) {
  const data = mkdtempSync(join(tmpdir(), 'fitledger-oidc-'));
  const config = join(data, 'fitledger.yaml');
  const oidc = { issuer, ...client, name: 'City ID', roles: { admin: ['pe-office'], analyst: ['bureau'] } };
  writeFileSync(config, JSON.stringify({ data, http: '127.0.0.1:0', grpc: '127.0.0.1:0', oidc }));
  const server = spawn(serverBinary, ['serve', '--config', config], {
    env: serverEnvironment,
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  const exited = once(server, 'exit');
  let log = '';
  const address = await new Promise<string>((resolve, reject) => {
    exited.then(() => reject(new Error(`The server stopped:\n${log}`)), reject);
    server.stderr.setEncoding('utf8').on('data', (chunk: string) => {
      const found = /msg=serving http=(\S+) /.exec((log += chunk))?.[1];
      if (found) resolve(found);
    });
  });
  return {
    origin: `http://${address}`,
    async stop() {
      server.kill();
      await exited;
      rmSync(data, { recursive: true, force: true });
    },
  };
}
