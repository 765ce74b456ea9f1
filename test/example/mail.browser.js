// Drives examples/mail in Chromium, on the real mails and real workers.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { request } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { chromium } from 'playwright-core';
import { afterAll, afterEach, beforeAll, beforeEach, expect, test } from 'vitest';

const directory = mkdtempSync(join(tmpdir(), 'rockchuck-example-'));
const workers = [];
let server;
let origin;
let browser;
let context;
let pageErrors;

beforeAll(async () => {
  server = spawn(process.execPath, ['examples/mail/dist/server/main.js'], {
    env: { ...process.env, MAIL_DIR: directory, PORT: '0' },
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  await new Promise((resolve, reject) => {
    server.once('exit', () => reject(new Error('The example stopped')));
    createInterface(server.stdout).on('line', (line) => {
      const [, pid, url] = /^Worker (\d+) serves (.*)/.exec(line) ?? [];
      if (!pid) return;
      origin = url;
      if (workers.push(Number(pid)) === 3) resolve();
    });
  });
  browser = await chromium.launch({
    executablePath:
      process.env.CHROMIUM ?? execFileSync('which', ['chromium'], { encoding: 'utf8' }).trim(),
  });
});

afterAll(async () => {
  await browser?.close();
  if (server.kill()) await once(server, 'exit');
  rmSync(directory, { recursive: true, force: true, maxRetries: 5 });
});

beforeEach(async () => {
  context = await browser.newContext({
    viewport: { width: 1280, height: 760 },
    deviceScaleFactor: 1.5,
    locale: 'en-GB',
    timezoneId: 'UTC',
  });
  pageErrors = [];
  context.on('weberror', (error) => pageErrors.push(error.error()));
});

afterEach(async () => {
  await context.close();
  expect(pageErrors).toEqual([]);
});

async function openTab(typed = '') {
  const page = await context.newPage();
  await page.goto(origin);
  await page.locator('#list li').first().waitFor();
  await page.fill('#search', typed);
  return page;
}

function deliver(subject, body, headers = 'From: ann@example.org') {
  const input = `${headers}\nSubject: ${subject}\nDate: 1 Jan 2001 10:00 +0000\n\n${body}\n`;
  const labels = ['--label', 'inbox', '--label', 'unread'];
  execFileSync(
    process.execPath,
    ['dist/cli/main.js', 'import', join(directory, 'index'), '--format', 'eml', ...labels],
    { input },
  );
}

const texts = (page, selector) => expect.poll(() => page.locator(selector).allTextContents());
const folder = (page, name) => page.locator('#labels button', { hasText: name });

test('searches as a word is typed, marks the matches, and opens the whole thread', async () => {
  const page = await openTab();
  await page.locator('#search').pressSequentially('"red hat" kern');
  await expect
    .poll(async () => (await page.locator('#list mark').allTextContents()).join().toLowerCase())
    .toMatch(/kernel/);

  await page.fill('#search', 'subject:"new sequences window"');
  await texts(page, '#list li:first-child .subject mark').toEqual(['New Sequences Window']);
  const size = Number(await page.textContent('#list li:first-child small'));
  expect(size).toBeGreaterThan(10);
  await page.click('#list .summary');
  await expect.poll(() => page.locator('article').count()).toBe(size);
});

test.runIf(process.env.SCREENSHOT)('takes the picture for the README', async () => {
  const page = await openTab('alsa driver');
  await texts(page, '#list mark').not.toEqual([]);
  await page.locator('.star').nth(2).click();
  await page.locator('.star[aria-pressed=true]').waitFor();
  await page.locator('.summary').nth(2).click();
  await page.locator('article').first().waitFor();
  await page.screenshot({ path: process.env.SCREENSHOT });
});

test('new mail, reading, starring and archiving show in another tab', async () => {
  const [one, other] = [await openTab('quokka'), await openTab('quokka')];
  const unread = Number(await folder(other, 'inbox').locator('b').textContent());
  const unreadCount = () => expect.poll(() => folder(other, 'inbox').locator('b').textContent());

  deliver('Quokka sighting', 'By the shed.');
  await texts(other, '#list .unread .subject').toEqual(['Quokka sighting']);
  await unreadCount().toBe(`${unread + 1}`);

  await one.click('.summary:has-text("Quokka sighting")');
  await unreadCount().toBe(`${unread}`);
  await one.click('.star');
  await texts(other, '.star').toEqual(['★']);
  await one.click('text=Archive');
  await texts(other, '.subject').toEqual([]);
  await folder(other, 'starred').click();
  await texts(other, '.subject').toEqual(['Quokka sighting']);
});

test('a mail full of markup stays text', async () => {
  const markup =
    '<img src=x onerror="document.title=1"><script>document.title=1</script> &amp; </pre><h1>';
  deliver(`${markup} axolotl`, `axolotl ${markup}`, 'From: "<i>Eve</i>" <eve@example.org>');
  const page = await openTab('axolotl');
  await texts(page, '.subject').toEqual([`${markup} axolotl`]);
  await page.click('.summary');
  await texts(page, 'pre').toEqual([`axolotl ${markup}`]);
  await texts(page, 'article b').toEqual(['<i>Eve</i> <eve@example.org>']);
  expect(await page.locator('main, #thread').locator('img, script, i, h1').count()).toBe(0);
  expect(await page.title()).toBe('Rockchuck Mail');
});

test('the page and a snooze outlive every worker that served them', async () => {
  deliver('Wombat census', 'Next week.');
  const [one, other] = [await openTab('wombat census'), await openTab('wombat census')];
  await one.click('.summary:has-text("Wombat census")');
  await one.click('text=5 seconds');
  await texts(other, '.subject').toEqual([]);

  for (const pid of workers.slice()) {
    const started = workers.length;
    process.kill(pid, 'SIGKILL');
    await one.fill('#search', 'subject:"new sequences window"');
    await texts(one, '#list li:first-child .subject mark').toEqual(['New Sequences Window']);
    await one.fill('#search', 'zzzzqqqq');
    await texts(one, '.subject').toEqual([]);
    await expect.poll(() => workers.length).toBe(started + 1);
  }
  await texts(other, '#list .unread .subject').toEqual(['Wombat census']);
});

test('other origins and host names are refused', async () => {
  const status = async (method, path, headers) => {
    const [response] = await once(
      request(`${origin}${path}`, { method, headers }).end(),
      'response',
    );
    return response.resume().statusCode;
  };
  const star = '/act?thread=none&action=star';
  expect(await status('POST', star, { origin })).toBe(200);
  expect(await status('POST', star, { origin: 'http://example.org' })).toBe(403);
  expect(await status('POST', star, {})).toBe(403);
  expect(await status('GET', star, {})).toBe(404);
  expect(await status('GET', '/list', { host: 'example.org' })).toBe(403);
  expect(await status('POST', '/act?thread=none&action=snooze&seconds=soon', { origin })).toBe(400);
});
