// The page on a game that it knows nothing of: its properties, statuses, skills, script and instance.
import assert from 'node:assert/strict';
import { createHmac } from 'node:crypto';
import { test } from 'node:test';

import {
    openPage,
    PHONE,
    pixelAt,
    play,
    say,
    showsColour,
    waitForStillness,
    waitForText,
    waitForViewer,
} from './chromium.mjs';
import { join } from './node_player.mjs';
import { scratchFolder, sourcePath, startServer, until, withCleanUp } from './rig.mjs';
import { sharedChromium } from './shared_chromium.mjs';

const GAME = ['--data', sourcePath('tests/web/game')];

const castOn = (page, name) => page.click(`#skills button:has-text("${name}")`);

async function showsOwnSkills({ page }) {
    assert.deepEqual(await page.locator('#skills bdi').allTextContents(), [
        'spark',
        'hex',
        'embers',
        'beam',
        'fade',
    ]);
    await waitForText(page, '#vitals', 'focus 50 of 50');
    await castOn(page, 'fade');
    await waitForText(page, '#vitals', /focus 10 of 50.*unseen \d+ s/);
    await page.reload();
    await waitForText(page, '#skills .cooling.unaffordable', 'fade');
    await waitForText(page, '#vitals', /unseen \d+ s/);
}

async function trades({ server, page }) {
    await waitForStillness(page);
    await page.touchscreen.tap(...(await pixelAt(page, -6, 0)));
    await page.click('#offer button:has-text("<b>Two</b> charms")');
    await waitForText(page, '#vitals', /coins 1\s*charms 2/);
    await say(page, 'near', '/ask buy 1');
    await waitForText(page, '#notice', 'buy: too few coins');
    const notice = await page.locator('#notice').boundingBox();
    assert.ok(notice.y + notice.height < (await page.locator('#offer').boundingBox()).y);
    await server.order('Ada', { teleport: { position: { x: 38, y: 20 } } });
    await page.locator('#offer').waitFor({ state: 'hidden' });
}

async function showsAnothersCard({ server, page, bob }) {
    await server.order('Ada', { teleport: { position: { x: 20, y: 20 } } });
    await server.order('Bob', { teleport: { position: { x: 23, y: 20 } } });
    await waitForText(page, '#count-1', /^2$/);
    bob.client.request('retitle', '<i>the Bold</i>');
    await waitForStillness(page);
    await page.touchscreen.tap(...(await pixelAt(page, 3, 0)));
    await castOn(page, 'hex');
    await waitForText(page, '#target', /Bob.*title <i>the Bold<\/i>\s*cursed \d+ s/s);
    assert.doesNotMatch(await page.innerText('#target'), /coins|focus/);
    await until(() => showsColour(page, '--curse'));
    await page.tap('#untarget');
}

/** Whether the orange of harm is within a few pixels of this place, which is in metres from Ada. */
async function isHarmAt(page, eastM, southM) {
    const [x, y] = await pixelAt(page, eastM, southM);
    return page.locator('#actors').evaluate(
        (canvas, at) => {
            const { top } = canvas.getBoundingClientRect();
            const { data } = canvas.getContext('2d').getImageData(at.x - 8, at.y - top - 8, 16, 16);
            return data.some((red, i) => i % 4 === 0 && red - data[i + 1] > 55 && data[i + 3] > 50);
        },
        { x, y },
    );
}

/** They all outlast the test, and Ada comes back to them as a latecomer. */
async function drawsSkills({ server, page, bob: { client, events } }) {
    await server.order('Ada', { teleport: { scene: 'vault', position: { x: 5, y: 5 } } });
    await waitForText(page, '#scene-name', /^vault, copy \d+$/);
    await server.order('Bob', { teleport: { position: { x: 23, y: 20 } } });
    const casts = { spark: { x: 30, y: 20 }, embers: { x: 20, y: 24 }, beam: { x: 23, y: 10 } };
    for (const [name, aim] of Object.entries(casts)) {
        if (name === 'beam')
            await server.order('Bob', { teleport: { position: { x: 23, y: 18 } } });
        const look = client.welcome.skills.findIndex((each) => each.name === name);
        client.cast(look, aim);
        await until(() => events.some(({ entity }) => entity?.maxHp === 0 && entity.look === look));
    }
    await server.order('Bob', { teleport: { position: { x: 1, y: 1 } } });
    await server.order('Ada', { teleport: { scene: 'market', position: { x: 20, y: 20 } } });
    for (const place of [
        [3, 0],
        [0, 4],
        [3, -6],
    ])
        await until(() => isHarmAt(page, ...place));
    for (const place of [
        [0, 6.5],
        [4.5, -4],
        [1.5, -4],
    ])
        assert.equal(await isHarmAt(page, ...place), false);
}

test('the page shows a game from its tables', (t) =>
    withCleanUp(async (later) => {
        const server = await startServer(later, GAME);
        const page = await play(await sharedChromium(later), server, 'Ada', PHONE);
        const visit = { server, page, bob: await join(later, server, 'Bob') };
        const cases = {
            'own skills, costs, cooldowns and statuses, also after a reload': showsOwnSkills,
            'a trade with an NPC': trades,
            "another's card, with only what may be known": showsAnothersCard,
            'projectiles, lingering areas, lines and an instance': drawsSkills,
        };
        for (const [name, body] of Object.entries(cases)) await t.test(name, () => body(visit));
        assert.deepEqual(page.errors, []);
    })());

test(
    'a link with a token logs in, also after a reload, and leaves no token in the address',
    withCleanUp(async (later) => {
        const secret = 'a secret of the account system, and of the server';
        const folder = scratchFolder(later, { key: secret });
        const server = await startServer(later, [...GAME, '--token-key', `${folder}/key`]);
        const signed = [{ alg: 'HS256' }, { sub: '1', name: 'Ada', exp: 2 ** 32 }]
            .map((part) => Buffer.from(JSON.stringify(part)).toString('base64url'))
            .join('.');
        const token = `${signed}.${createHmac('sha256', secret).update(signed).digest('base64url')}`;
        const page = await openPage(await sharedChromium(later), server, `#play?token=${token}`);
        await waitForViewer(page, 'Ada');
        assert.equal(new URL(page.url()).hash, '#play');
        await page.reload();
        await waitForViewer(page, 'Ada');
    }),
);
