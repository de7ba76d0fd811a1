// The Watch view's figures and captions.
/* global document */
import assert from 'node:assert/strict';
import { test } from 'node:test';

import {
    drawnOn,
    openPage,
    PHONE,
    pinchOpen,
    spyOnCanvas,
    waitForStillness,
    waitForText,
    waitForViewer,
} from './chromium.mjs';
import { join } from './node_player.mjs';
import { startBots, startServer, TEST_WORLD, until, withCleanUp } from './rig.mjs';
import { sharedChromium } from './shared_chromium.mjs';

const BYTES_IN = { 'B/s': 1, 'kB/s': 1e3, 'MB/s': 1e6 };
const READINGS = 3;

function toBytesS(text) {
    const [number, unit] = text.split(' ');
    return number * BYTES_IN[unit];
}

/** Holds each of the page's next readings of the counters to 5%. */
async function expectAgreement(page, mode, count) {
    for (let i = 0; i < count; i++) {
        await page.waitForEvent('requestfinished', (each) => each.url().endsWith('metrics.json'));
        const [computed, measured] = await page.evaluate(
            (ids) => ids.map((id) => document.getElementById(id).textContent),
            [`rate-${mode}`, 'rate-sent'],
        );
        const ratio = toBytesS(computed) / toBytesS(measured);
        assert.ok(Math.abs(ratio - 1) <= 0.05, `computed ${computed}, but measured ${measured}`);
    }
}

for (const mode of ['aoi', 'broadcast']) {
    test(
        `under ${mode} on the demo world, the computed and measured rates agree while bots leave`,
        withCleanUp(async (later) => {
            const server = await startServer(later, ['--sync', mode]);
            startBots(later, server, 'stays', 10);
            const leavers = startBots(later, server, 'leaves', 50);
            const browser = await sharedChromium(later);
            await until(async () => (await server.counters()).sync_players === 60);
            const page = await openPage(browser, server, '', {
                viewport: { width: 500, height: 300 },
            });
            await waitForText(page, '#rate-sent', 'B/s');
            await expectAgreement(page, mode, 1);
            leavers.kill();
            await expectAgreement(page, mode, READINGS);
            await waitForText(page, '#players', /^10$/);

            const caption = await page.locator('header p:visible').innerText();
            assert.equal(caption.includes('Grey costs it nothing'), mode !== 'broadcast');
        }),
    );
}

test(
    'a phone explains an empty scene, zooms, and shows no figures that it cannot read',
    withCleanUp(async (later) => {
        const server = await startServer(later, TEST_WORLD);
        const browser = await sharedChromium(later);
        const page = await openPage(browser, server, '', { ...PHONE, prepare: spyOnCanvas });
        await waitForText(page, '#empty', 'Nobody is playing in yard');
        await join(later, server, 'Ada');
        await waitForViewer(page, 'Ada');
        await page.locator('#empty').waitFor({ state: 'hidden' });

        await waitForStillness(page);
        const { ringPixels } = await drawnOn(page);
        await pinchOpen(page);
        await until(async () => (await drawnOn(page)).ringPixels > 1.8 * ringPixels);

        await waitForText(page, '#rate-sent', 'B/s');
        await page.route('**/metrics.json', (route) => route.fulfill({ status: 403 }));
        await waitForText(page, '#no-figures', 'cannot read /metrics.json');
        const figures = await page.locator('[id^=rate-], #tick-time, #players').allTextContents();
        assert.deepEqual(new Set(figures), new Set(['–']));
        await page.unroute('**/metrics.json');
        await waitForText(page, '#rate-sent', 'B/s');
    }),
);
