// The page off its main path: focus, odd pointers, small windows, and coming back.
/* global document */
import assert from 'node:assert/strict';
import { test } from 'node:test';

import { Camera } from '../../page/src/draw/camera.js';
import { openPage, rename, waitForText, waitForViewer } from './chromium.mjs';
import { startServer, TEST_WORLD, until, withCleanUp } from './rig.mjs';
import { sharedChromium } from './shared_chromium.mjs';

async function visit(later, hash, options) {
    const server = await startServer(later, TEST_WORLD);
    const page = await openPage(await sharedChromium(later), server, hash, options);
    await waitForText(page, '#scene-name', 'yard');
    return { server, page };
}

async function onlyPlayer(server) {
    return (await server.ask({ truth: {} })).truth.entities[0];
}

test(
    'the keyboard goes back to the game after a click on Play, Say or Log in as',
    withCleanUp(async (later) => {
        const { server, page } = await visit(later, '');
        await page.click('#to-play');
        await waitForText(page, '#viewer', 'guest-');
        await page.keyboard.press('NumpadEnter');
        assert.equal(await page.evaluate(() => document.activeElement.id), 'line');

        await page.fill('#name', 'Ada');
        await page.click('#login button');
        await waitForViewer(page, 'Ada');
        await page.keyboard.press('Enter');
        await page.keyboard.type('hello');
        assert.equal(await page.inputValue('#line'), 'hello');

        await page.click('#chat button');
        await page.keyboard.down('d');
        await until(async () => (await onlyPlayer(server)).position.x > 21);
        assert.deepEqual(page.errors, []);
    }),
);

test(
    'no control covers another or leaves the window, at any width',
    withCleanUp(async (later) => {
        const { page } = await visit(later, '#play');
        for (const label of ['near', 'whisper']) {
            await page.selectOption('#scope', { label });
            for (const width of [320, 500, 730, 800, 900]) {
                await page.setViewportSize({ width, height: 500 });
                const boxes = await page
                    .locator('form > :visible')
                    .evaluateAll((controls) =>
                        controls.map((each) => each.getBoundingClientRect().toJSON()),
                    );
                const covers = (a, b) =>
                    a !== b &&
                    a.left < b.right &&
                    b.left < a.right &&
                    a.top < b.bottom &&
                    b.top < a.bottom;
                const isMisplaced = (box) =>
                    box.right > width || boxes.some((other) => covers(box, other));
                assert.deepEqual(boxes.filter(isMisplaced), [], `${label} at ${width}`);
            }
        }
    }),
);

test('the camera fits a resized window, until the visitor zooms', () => {
    const camera = new Camera();
    const scaleAt = (width, height) => {
        camera.resize(width, height);
        camera.glide(Infinity);
        return camera.pixelsPerM;
    };
    camera.fit(100, 100);
    assert.deepEqual([scaleAt(800, 600), scaleAt(300, 600)], [6, 3]);
    assert.ok(scaleAt(0, 0) > 0);
    assert.equal(scaleAt(400, 400), 4);
    camera.zoom(2, { x: 0, y: 0 });
    assert.equal(scaleAt(800, 600), 8);
});

test(
    'a right click is no order to walk',
    withCleanUp(async (later) => {
        const { server, page } = await visit(later, '#play');
        await page.click('#actors', { button: 'right', position: { x: 400, y: 200 } });
        await page.keyboard.press('1');
        await until(async () => (await server.counters()).casts_total === 1);
        assert.deepEqual((await onlyPlayer(server)).position, { x: 20, y: 20 });
    }),
);

test(
    'the card stays within the picture',
    withCleanUp(async (later) => {
        const { page } = await visit(later, '#play', { viewport: { width: 320, height: 600 } });
        await page.hover('#actors');
        await waitForText(page, '#card', '100 of 100');
        const { x, width } = await page.locator('#card').boundingBox();
        assert.ok(x >= 0 && x + width <= 320, `it is ${width} wide at ${x}`);
    }),
);

test(
    'a spectator comes back to the scene that it chose',
    withCleanUp(async (later) => {
        const { server, page } = await visit(later, '');
        await page.selectOption('#scenes', 'cellar');
        await waitForText(page, '#scene-name', 'cellar');
        await server.stop();
        await waitForText(page, '#status', 'The server is gone');

        await startServer(later, [...TEST_WORLD, '--http', server.http]);
        await page.locator('[data-link=connected]').waitFor();
        assert.equal(await page.inputValue('#scenes'), 'cellar');
        await waitForText(page, '#scene-name', 'cellar');
    }),
);

test(
    'a held key walks on after a teleport',
    withCleanUp(async (later) => {
        const { server, page } = await visit(later, '#play');
        await page.keyboard.down('d');
        await until(async () => (await onlyPlayer(server)).position.x > 21);
        const teleport = { position: { x: 5, y: 35 } };
        await server.ask({ order: { subject: await page.inputValue('#name'), teleport } });
        await until(async () => {
            const { x, y } = (await onlyPlayer(server)).position;
            return x > 6 && y > 34;
        });
    }),
);

test(
    'a name that was refused is not kept for the next visit',
    withCleanUp(async (later) => {
        const { page } = await visit(later, '#play');
        await rename(page, 'Ada');
        await waitForViewer(page, 'Ada');
        await rename(page, ' ');
        await waitForText(page, '#notice', 'it is empty');
        await page.reload();
        assert.equal(await page.inputValue('#name'), 'Ada');
    }),
);

test(
    'the log follows new lines, unless the visitor is reading back',
    withCleanUp(async (later) => {
        const { page } = await visit(later, '#play');
        const log = page.locator('#log');
        const addHelpLines = () =>
            page.evaluate(() => {
                for (let i = 0; i < 20; i++) {
                    document.getElementById('line').value = '/help';
                    document.getElementById('chat').requestSubmit();
                }
            });
        const scrollTop = () => log.evaluate((node) => node.scrollTop);
        await addHelpLines();
        assert.ok((await scrollTop()) > 0);
        await log.evaluate((node) => (node.scrollTop = 0));
        await addHelpLines();
        assert.equal(await scrollTop(), 0);
    }),
);
