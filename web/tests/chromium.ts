import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';

const names = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable'];
const macApps = ['Chromium', 'Google Chrome'].map((name) => `/Applications/${name}.app/Contents/MacOS/${name}`);

export function findChromium() {
  const folders = process.env.PATH?.split(delimiter) ?? [];
  const candidates = [...names.flatMap((name) => folders.map((folder) => join(folder, name))), ...macApps];
  const found = process.env.FITLEDGER_TEST_CHROMIUM || candidates.find((path) => existsSync(path));
  if (found) return found;
  throw new Error(
    'The browser tests need Chromium or Chrome. Install it (`apt-get install chromium`, `brew install --cask google-chrome`), ' +
      'or set FITLEDGER_TEST_CHROMIUM to its path.',
  );
}
