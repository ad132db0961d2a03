import { expect, test, type Page } from '@playwright/test';
import { button } from './fixtures';
import { startWithProvider } from './oidcProvider';

let site: Awaited<ReturnType<typeof startWithProvider>>;
test.beforeAll(async () => {
  site = await startWithProvider();
});
test.afterAll(() => site.stop());

async function signInAtProvider(page: Page, who: string) {
  await page.getByLabel('Who').fill(who);
  await page.getByLabel('Who').press('Enter');
}

async function signInFromApp(page: Page, who: string) {
  await page.getByRole('link', { name: 'Sign in with City ID' }).click();
  await signInAtProvider(page, who);
}

async function caller(page: Page) {
  const response = await page.request.get(`${site.origin}/v1/me`, { headers: { 'Fitledger-Session': 'any' } });
  return (await response.json()) as unknown;
}

const signedOut = { code: 16 };

/** Begins a sign-in, and returns the provider's address that the server sends the browser to. */
async function authorizationUrl(page: Page) {
  const response = await page.request.get(`${site.origin}/auth/oidc/start`, { maxRedirects: 0 });
  return new URL(response.headers()['location'] ?? '');
}

test('people sign in through the provider, one after another on one computer', async ({ page, context }) => {
  await page.goto(site.origin);
  await signInFromApp(page, 'director');
  await expect(button(page, 'Sign out')).toBeVisible();
  expect(await caller(page)).toMatchObject({ role: 'ROLE_ADMIN', actor: expect.stringContaining('Director Li') });
  expect(await context.cookies(site.origin)).toMatchObject([{ name: 'fitledger_session', httpOnly: true }]);

  await button(page, 'Sign out').click();
  await signInFromApp(page, 'analyst');
  await expect(button(page, 'Sign out')).toBeVisible();
  expect(await caller(page)).toMatchObject({ role: 'ROLE_ANALYST' });
});

test('a person without a role is told so', async ({ page }) => {
  await page.goto(site.origin);
  await signInFromApp(page, 'cook');
  await expect(page.getByText('CLAIM_UNUSABLE')).toBeVisible();
  expect(await caller(page)).toMatchObject(signedOut);
});

test('a code is worthless without the verifier of its challenge', async ({ page }) => {
  const earlier = await authorizationUrl(page);
  const url = await authorizationUrl(page);
  expect(url.searchParams.get('code_challenge_method')).toBe('S256');
  url.searchParams.set('code_challenge', earlier.searchParams.get('code_challenge') ?? '');
  await page.goto(url.href);
  await signInAtProvider(page, 'director');
  await expect(page.getByText('OIDC_REFUSED')).toBeVisible();
  expect(site.refusedExchanges).toContain('code_verifier does not match code_challenge');
  expect(await caller(page)).toMatchObject(signedOut);
});

test('the provider refuses a request without a challenge', async ({ page }) => {
  const url = await authorizationUrl(page);
  url.searchParams.delete('code_challenge');
  url.searchParams.delete('code_challenge_method');
  await page.goto(url.href);
  await expect(page.getByText('OIDC_REFUSED')).toBeVisible();
});

for (const parameter of ['state', 'nonce'])
  test(`an answer with the ${parameter} of another sign-in is refused`, async ({ page }) => {
    const url = await authorizationUrl(page);
    url.searchParams.set(parameter, 'another');
    await page.goto(url.href);
    await signInAtProvider(page, 'director');
    await expect(page.getByText('OIDC_STATE_MISMATCH')).toBeVisible();
    expect(await caller(page)).toMatchObject(signedOut);
  });
