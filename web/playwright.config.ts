import { defineConfig } from '@playwright/test';
import { findChromium } from './tests/chromium';

export default defineConfig({
  testDir: 'tests',
  globalSetup: './tests/server.ts',
  workers: 1,
  forbidOnly: true,
  reporter: 'list',
  timeout: 120_000,
  expect: { timeout: 30_000 },
  use: { locale: 'en-GB', screenshot: 'only-on-failure', launchOptions: { executablePath: findChromium() } },
});
