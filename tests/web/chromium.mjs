// The system's Chromium: the one that CHROMIUM names, or else the one on PATH.
import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';

import { PATIENCE_MS, requirePackage } from './rig.mjs';

/** Without a GPU, every pixel of every frame costs the tests time. */
const SMALL_WINDOW = { width: 860, height: 500 };

export async function launchChromium(later) {
    const onPath = process.env.PATH.split(delimiter).map((folder) => join(folder, 'chromium'));
    const executablePath = process.env.CHROMIUM ?? onPath.find(existsSync);
    assert.ok(executablePath, 'there is no chromium on PATH: install it, or set CHROMIUM');
    const args = ['--disable-gpu', '--disable-quic', '--disable-background-networking'];
    const browser = await requirePackage('playwright-core').chromium.launch({
        executablePath,
        args,
    });
    later(() => browser.close());
    return browser;
}

/** A page with storage of its own. Its `errors` include any request to another host. */
export async function openPage(
    browser,
    server,
    hash,
    { prepare = () => {}, viewport = SMALL_WINDOW } = {},
) {
    const context = await browser.newContext({ viewport });
    context.setDefaultTimeout(PATIENCE_MS);
    const page = await context.newPage();
    page.errors = [];
    page.on('pageerror', (error) => page.errors.push(error.stack));
    page.on('console', (line) => line.type() === 'error' && page.errors.push(line.text()));
    page.on('request', (request) => {
        if (new URL(request.url()).host !== server.http) page.errors.push(request.url());
    });
    await page.addInitScript(prepare);
    await page.goto(`http://${server.http}/${hash}`);
    return page;
}

export const waitForText = (page, selector, hasText) =>
    page.locator(selector, { hasText }).first().waitFor();

/** By the whole name, since a guest's random one may contain it. */
export const waitForViewer = (page, name) =>
    page.locator('#viewer').getByText(name, { exact: true }).waitFor();

export async function rename(page, name) {
    await page.fill('#name', name);
    await page.press('#name', 'Enter');
}
