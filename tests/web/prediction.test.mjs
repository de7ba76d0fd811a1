// Prediction against a real server, which is in lock-step so that it can be made to wait.
import assert from 'node:assert/strict';
import { test } from 'node:test';

import { launchChromium, openPage, waitForMap, waitForStillness } from './chromium.mjs';
import { join } from './node_player.mjs';
import { startStepped, until, withCleanUp } from './rig.mjs';

const NORTH_WEST = 40_960;
const MOVES = 24;

test(
    'the client takes the steps that the server will, along a wall too',
    withCleanUp(async (later) => {
        const server = await startStepped(later);
        const { client } = await join(later, server, 'Ada', (done) => server.stepUntil(done));
        const predicted = () => client.predictedPosition(performance.now() + 60_000);
        await server.ask({ order: { subject: 'Ada', teleport: { position: { x: 11, y: 10 } } } });
        await server.stepUntil(() => predicted().y === 10);

        const { mispredictions } = client.stats;
        for (let i = 0; i < MOVES; i++) {
            const { acks } = client.stats;
            client.move(NORTH_WEST, 200, 0);
            const expected = predicted();
            await server.stepUntil(() => client.stats.acks > acks);
            assert.deepEqual((await server.truthOf('Ada')).position, expected);
        }
        assert.equal(client.stats.mispredictions, mispredictions);
        assert.ok(predicted().x < 5 && predicted().y === 9, 'it slid along the wall');
    }),
);

test(
    'the page moves before the server has run a tick, and the server follows',
    withCleanUp(async (later) => {
        const server = await startStepped(later);
        const page = await openPage(await launchChromium(later), server, '#play', { name: 'Ada' });
        await server.stepUntil(() => page.locator('#vitals').isVisible());
        const ground = () => page.locator('#ground').evaluate((canvas) => canvas.toDataURL());
        await waitForMap(page);
        await waitForStillness(page);

        const before = await ground();
        await page.keyboard.down('d');
        await until(async () => (await ground()) !== before);
        await page.keyboard.up('d');
        assert.equal((await server.truthOf('Ada')).position.x, 20);
        await server.stepUntil(async () => (await server.truthOf('Ada')).position.x > 20);
        assert.deepEqual(page.errors, []);
    }),
);
