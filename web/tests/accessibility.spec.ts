// Every screen passes axe, works by keyboard and fits a small phone, in both languages.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, type Page } from '@playwright/test';
import { adminApi, button, demoLink, test } from './fixtures';
import { axeFaults, desktop, keyboardFaults, layoutFaults, smallPhone } from './pageChecks';
import { heading, invite, newLogin, origin, signInToDemo } from './people';
import { screens, type Visitor } from './screens';
import { Tour } from './tour';

for (const [visitor, list] of Object.entries(screens) as [Visitor, (typeof screens)[Visitor]][]) {
  test(`every screen, tab and dialog passes the checks: ${visitor}`, async ({ open, expectedErrorStatuses }) => {
    const page = await open('about:blank');
    const tour = new Tour(page, visitor);
    if (visitor === 'invited') {
      expectedErrorStatuses.push(404);
      const code = await invite({ api: adminApi() }, newLogin('wang'), 'Wang Fang', { role: 'ROLE_TEACHER', school_id: 1 });
      await page.goto(`${origin()}/#invite=${code}`);
    } else if (visitor !== 'signed out') await signInToDemo(page, visitor);
    for (const screen of list) await tour.visit(screen);
  });
}

test('the list of screens has every route', () => {
  const sources = ['Shell.tsx', 'sections.ts'].map((name) => readFileSync(join(import.meta.dirname, '../src/shell', name)));
  const routes = [...sources.join().matchAll(/path(?:: '|=")(\/[^'"]*)/g)].map(([, path = '']) => path);
  expect(routes).toEqual(expect.arrayContaining(['/reports', '/account']));
  const paths = Object.values(screens).flatMap((list) => list.map(({ address }) => address?.replace(/[?#].*/, '')));
  const isListed = (route: string) => paths.some((path) => path?.match(`^${route.replace(/:\w+/g, '[^/]+')}$`));
  expect(routes.filter((route) => !isListed(route))).toEqual([]);
});

test('each link of the menu sets the title and moves the focus to the heading', async ({ open }) => {
  const page = await open(demoLink('ADMIN'));
  await expect(heading(page)).toHaveText('Reports');
  await page.keyboard.press('Tab');
  await expect(page.getByRole('link', { name: 'Skip to the content' })).toBeFocused();
  const links = await page.getByRole('navigation', { name: 'Sections' }).getByRole('link').all();
  const titles = new Set<string>();
  for (const link of links.reverse()) {
    await link.press('Enter');
    await expect(heading(page)).toBeFocused();
    await expect(page).toHaveTitle(`${await heading(page).innerText()} · Fitledger`);
    titles.add(await page.title());
  }
  expect(titles.size).toBe(links.length);
});

test('a closed dialog returns the focus to its button, unless the focus has moved on', async ({ open }) => {
  const page = await open(demoLink('ADMIN').replace('/#', '/schools#'));
  const opener = button(page, 'New school');
  await opener.click();
  await button(page, 'Cancel').click();
  await expect(opener).toBeFocused();

  await opener.click();
  await expect(page.getByRole('dialog')).toBeVisible();
  // The app hears that the browser has closed a dialog only later, and the next key may come first.
  const search = page.getByLabel('Search');
  await search.evaluate((field) => {
    document.querySelector('dialog')?.close();
    field.focus();
  });
  await expect(page.locator('dialog')).toHaveCount(0);
  await expect(search).toBeFocused();
});

test('on a phone the menu is one line that shows the current section, and unfolds', async ({ open }) => {
  const page = await open(demoLink('ADMIN').replace('/#', '/audit#'));
  await page.setViewportSize(smallPhone);
  const menu = page.getByRole('navigation', { name: 'Sections' });
  await expect(menu.getByRole('link', { name: 'Audit' })).toBeInViewport({ ratio: 1 });
  await expect(menu.getByRole('link', { name: 'Reports' })).not.toBeInViewport();
  await button(page, 'All sections').click();
  for (const link of await menu.getByRole('link').all()) await expect(link).toBeInViewport({ ratio: 1 });
  expect(await layoutFaults(page)).toEqual([]);
  await menu.getByRole('link', { name: 'Schools' }).click();
  await expect(button(page, 'All sections')).toHaveAttribute('aria-expanded', 'false');
  await expect(menu.getByRole('link', { name: 'Schools' })).toBeInViewport({ ratio: 1 });
  await page.setViewportSize(desktop);
  await expect(button(page, 'All sections')).toBeHidden();
});

test('each check finds the fault that it is for', async ({ page }) => {
  const long = 'W'.repeat(60);
  const cases: [check: (page: Page) => Promise<string[]>, html: string, fault: string][] = [
    [axeFaults, '<p style="color: #ccc">Pale</p>', 'color-contrast'],
    [layoutFaults, long, 'The page is'],
    [layoutFaults, `<p style="overflow: hidden">${long}</p>`, 'Cut off'],
    [layoutFaults, `<p style="overflow: auto">${long}</p>`, 'Scrolls sideways'],
    [layoutFaults, '<p class="card" style="width: 9px">Wide</p>', 'Sticks out'],
    [layoutFaults, '<b>One</b><b style="margin-left: -1em">Two</b>', 'Overlap'],
    [keyboardFaults, '<button>A</button><button tabindex="-1">B</button>', 'Tab does not reach'],
    [keyboardFaults, '<button>A</button><button onkeydown="return false">Trap</button>', 'Traps the focus'],
    [keyboardFaults, '<button>A</button><button style="outline: none">B</button>', 'Does not show the focus'],
    [keyboardFaults, '<p onclick="print()">Print</p>', 'Only for the mouse'],
  ];
  await page.setViewportSize(smallPhone);
  for (const [check, html, fault] of cases) {
    await page.setContent(html);
    expect((await check(page)).join(), html).toContain(fault);
  }
});
