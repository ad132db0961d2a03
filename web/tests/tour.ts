import { join } from 'node:path';
import { expect, type Page } from '@playwright/test';
import { axeFaults, desktop, keyboardFaults, layoutFaults, smallPhone } from './pageChecks';
import { origin } from './people';
import type { Screen } from './screens';
import { watchLoading } from './settle';

/** A folder for a picture of each screen, in each language and size. */
const screenshots = process.env.FITLEDGER_TEST_SCREENSHOTS;

/** The tabs and dialogs that have been checked. Several people and screens share most of them. */
const checked = new Set<string>();

/** Takes one person through screens, with their tabs and dialogs, and checks each. A fault fails the test but does not end it. */
export class Tour {
  private readonly settle: () => Promise<void>;

  constructor(
    private readonly page: Page,
    private readonly visitor: string,
  ) {
    this.settle = watchLoading(page);
  }

  async visit({ address, name = address ?? '', isNotFound = false, steps }: Screen) {
    const { page } = this;
    await page.setViewportSize(smallPhone);
    if (address) await page.goto(origin() + address);
    await this.settle();
    await steps?.(page);
    await this.check(name);
    if (await page.getByRole('dialog').count()) return page.keyboard.press('Escape');
    await expect.soft(page, name).toHaveTitle(/. · Fitledger$/);
    expect.soft((await page.title()).startsWith('There is no such page'), `${name} is not found`).toBe(isNotFound);
    await this.openDialogs(name);
    const tabs = page.locator('main .tabs [aria-pressed=false]');
    for (const label of await tabs.allInnerTexts()) {
      const tab = tabs.getByText(label, { exact: true }).first();
      // An earlier tab may have hidden this one.
      if (!(await tab.count()) || !this.isNew(`tab ${label}`)) continue;
      await tab.press('Enter');
      await this.check(`${name} ${label}`);
      await this.openDialogs(`${name} ${label}`);
    }
  }

  private isNew(part: string) {
    const key = `${new URL(this.page.url()).pathname} ${part}`;
    const isNew = !checked.has(key);
    checked.add(key);
    return isNew;
  }

  /** Opens one dialog of each kind by keyboard. */
  private async openDialogs(name: string) {
    const { page } = this;
    const openers = page.locator('#app [aria-haspopup=dialog]:enabled:visible');
    const labels = await openers.evaluateAll((all: HTMLElement[]) => all.map(({ innerText, title }) => innerText || title));
    for (const [i, label] of labels.entries()) {
      if (!this.isNew(`dialog ${label}`)) continue;
      await openers.nth(i).press('Enter');
      await this.settle();
      await expect(page.locator('dialog:focus-within'), label).toBeVisible();
      await this.check(`${name} dialog ${label}`);
      await page.keyboard.press('Escape');
      await expect(page.locator('dialog'), label).toHaveCount(0);
      await expect(openers.nth(i), label).toBeFocused();
    }
  }

  /** Starts and ends in English on a small phone. A dialog is hardly wider on a desktop, so it is checked only on the phone. */
  private async check(name: string) {
    const { page } = this;
    await this.settle();
    const isDialog = (await page.getByRole('dialog').count()) > 0;
    await page.evaluate(() => document.querySelectorAll('details').forEach((details) => (details.open = true)));
    const run = async (state: string, slowCheck?: (page: Page) => Promise<string[]>) => {
      const title = `${this.visitor} ${name} ${state}`;
      expect.soft(await layoutFaults(page), title).toEqual([]);
      if (screenshots)
        await page.screenshot({ path: join(screenshots, `${title.replace(/\W+/g, '-')}.png`), fullPage: !isDialog });
      if (slowCheck) expect.soft(await slowCheck(page), title).toEqual([]);
    };
    await run('en narrow', keyboardFaults);
    await this.switchLanguage();
    await run('zh narrow', axeFaults);
    if (isDialog) return this.switchLanguage();
    await page.setViewportSize(desktop);
    await run('zh wide');
    await this.switchLanguage();
    await run('en wide', axeFaults);
    await page.setViewportSize(smallPhone);
  }

  private async switchLanguage() {
    // A real click could not reach the button behind a dialog.
    await this.page.locator('button[lang]').dispatchEvent('click');
    await this.settle();
  }
}
