import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

export const serverBinary = join(import.meta.dirname, '../../bin/fitledger');

/** Drops the developer's FITLEDGER_* settings, which could point at real databases. Keeps those that locate ClickHouse's library. */
export const serverEnvironment = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^FITLEDGER_(?!CLICKHOUSE_(LIBRARY|MIRROR))/.test(name)),
);

/** What the demo printed, if `make test-web-cluster` has already started it on a cluster. */
const clusterDemoLog = process.env.FITLEDGER_TEST_CLUSTER_DEMO;
export const hasCluster = !!clusterDemoLog;

/** Puts the links and passwords that the demo printed into DEMO_* variables. */
function passDemoToTests(log: string) {
  for (const [, role = '', link] of log.matchAll(/(admin|teacher|student) +(http\S+)/g))
    process.env[`DEMO_${role.toUpperCase()}`] = link;
  for (const [, role = '', password] of log.matchAll(/ demo-(\w+) +(\w+)\n/g))
    process.env[`DEMO_PASSWORD_${role.toUpperCase()}`] = password;
}

/** Starts bin/fitledger with the demo on free ports. */
export default async function startServer() {
  if (clusterDemoLog) {
    passDemoToTests(clusterDemoLog);
    return;
  }
  const data = mkdtempSync(join(tmpdir(), 'fitledger-web-'));
  const args = ['serve', '--demo', '--data', data, '--http', '127.0.0.1:0', '--grpc', '127.0.0.1:0'];
  const server = spawn(serverBinary, args, { env: serverEnvironment, stdio: ['ignore', 'ignore', 'pipe'] });
  const exited = once(server, 'exit');

  let log = '';
  await new Promise<void>((resolve, reject) => {
    exited.then(() => reject(new Error(`The server stopped:\n${log}`)), reject);
    server.stderr.setEncoding('utf8').on('data', (text: string) => {
      log += text;
      if (/student +http\S+\n/.test(log)) resolve();
    });
  });
  passDemoToTests(log);

  let isStopping = false;
  // Without its log, a crash would show only as tests that cannot connect.
  void exited.then(() => isStopping || console.error(`The server stopped:\n${log}`));

  return async () => {
    isStopping = true;
    server.kill();
    await exited;
    rmSync(data, { recursive: true, force: true });
  };
}
