import { readFileSync } from 'node:fs';
import { expect, type Page } from '@playwright/test';
import { strFromU8, strToU8, unzipSync, zipSync } from 'fflate';
import { button, cell, download, test, tileValue } from './fixtures';

const chooseFile = (page: Page, name: string, buffer: Buffer) =>
  page.getByLabel('Drop spreadsheets').setInputFiles({ name, buffer, mimeType: 'application/octet-stream' });

/** Replaces a cell's text in a workbook, as a teacher would in Excel. */
function replaceCellText(workbook: Buffer, from: string, to: string) {
  const parts = Object.entries(unzipSync(workbook)).map(
    ([name, xml]) => [name, strToU8(strFromU8(xml).replace(`>${from}<`, `>${to}<`))] as const,
  );
  return Buffer.from(zipSync(Object.fromEntries(parts)));
}

/** Answers a question about the file, and waits for the dry run that this starts. The page ignores answers until then. */
async function answerQuestion(page: Page, question: string, option: string | { label: string }) {
  await page.getByLabel(question).waitFor();
  const previousJobUrl = page.url();
  await page.getByLabel(question).selectOption(option);
  await expect(page).not.toHaveURL(previousJobUrl);
}

// This file is in Windows-1252. It has a title row, no grade column, times with no separator, an unknown column
// (Locker) and a typing error (3l50).
const messyCsv = Buffer.from(
  [
    'Fitness test',
    'Student ID;Name;Gender;Class;Height (cm);Lung capacity;1000m;Locker',
    '1;André;M;A;165,5;3200;356;x',
    '2;Björn;M;A;171;3l50;412;y',
    '3;Cédric;M;A;158;2900;431;z',
  ].join('\r\n'),
  'latin1',
);

test('a teacher answers questions about a messy file, imports it, and fixes the rejected row', async ({ open, school }) => {
  const page = await open(await school.teacherLink('/import'));
  await chooseFile(page, 'messy.csv', messyCsv);
  await answerQuestion(page, 'Where was this text file saved?', 'windows-1252');
  await expect(page.getByText('The file does not say the grade')).toBeVisible();
  await answerQuestion(page, 'Which grade', '8');
  await expect(page.getByText('Say which above').first()).toBeVisible();
  await answerQuestion(page, 'What does a time such as 345 mean?', { label: '3 minutes 45 seconds' });

  await expect(tileValue(page, 'Rows ready')).toHaveText('2');
  await expect(tileValue(page, 'New results')).toHaveText('6');
  await expect(page.getByRole('row', { name: /Rejected 4 Björn 2 F · Lung capacity 3l50 Expected a number/ })).toBeVisible();
  await expect(page.getByLabel('Meaning of column H Locker').locator(':checked')).toHaveText('Left out: unknown');

  // A dry run saves nothing.
  const resultsPage = await open(await school.teacherLink('/results'));
  await expect(resultsPage.getByText('No students in this campaign yet')).toBeVisible();

  await button(page, 'Import 2 rows').click();
  await expect(tileValue(page, 'Rows imported')).toHaveText('2');
  const rejected = readFileSync(await download(page, 'Download rejected rows'));
  await button(page, 'Choose another file').click();
  await chooseFile(page, 'fixed.xlsx', replaceCellText(rejected, '3l50', '3150'));
  await button(page, 'Import 1 row').click();
  await page.getByRole('link', { name: 'See the results' }).click();

  await expect(cell(page, 'André, Height')).toHaveValue('165.5');
  await expect(cell(page, 'Björn, Vital capacity')).toHaveValue('3150');
  await expect(cell(page, 'Björn, 1000 m run')).toHaveValue("4'12");
});

test('a file replaces a correction only if the teacher allows it', async ({ open, school }) => {
  await school.enrol('Ann', { pull_ups: 5 });
  const page = await open(await school.teacherLink('/import'));
  const template = readFileSync(await download(page, 'Download the template'));
  expect(
    Object.values(unzipSync(template))
      .map((xml) => strFromU8(xml))
      .join(),
  ).toContain('>Ann<');

  await chooseFile(page, 'again.csv', Buffer.from('local_no,name,sex,grade,class,pull_ups\n1,Ann,M,8,8A,9'));
  await expect(tileValue(page, 'Corrections kept')).toHaveText('1');
  await page.getByLabel('Let the file replace corrections').click();
  await expect(tileValue(page, 'Changed results')).toHaveText('1');
  await button(page, 'Import 1 row').click();
  await page.getByRole('link', { name: 'See the results' }).click();
  await expect(cell(page, 'Ann, Pull-ups')).toHaveValue('9');
});
