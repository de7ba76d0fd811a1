// The Play view's chat, notices and targets, in a window and on a phone.
import assert from 'node:assert/strict';
import { after, before, describe, test } from 'node:test';

import { Scope, SocialIntentAction, SocialNoticeEvent } from '../../clients/js/src/index.js';
import {
    drawnOn,
    flick,
    launchChromium,
    PHONE,
    pinchOpen,
    pixelAt,
    play,
    rename,
    say,
    showsColour,
    SIDEWAYS_PHONE,
    spyOnCanvas,
    touch,
    waitForMap,
    waitForStillness,
    waitForText,
    waitForViewer,
} from './chromium.mjs';
import { join } from './node_player.mjs';
import { scratchFolder, startServer, TEST_WORLD, until } from './rig.mjs';

let browser;
before(async () => (browser = await launchChromium(() => {})));
after(() => browser.close());

/** Ada is on the page, and Bob is beside her. A page is dear, so the cases take turns on one. */
function describeVisit(title, screen, cases, world = () => TEST_WORLD) {
    describe(title, () => {
        const undoings = [];
        const later = (undo) => undoings.unshift(undo);
        const visit = { later };
        before(async () => {
            visit.server = await startServer(later, world(later));
            visit.bob = await join(later, visit.server, 'Bob');
            const options = { ...screen, prepare: spyOnCanvas };
            visit.page = await play(browser, visit.server, 'Ada', options);
            later(() => visit.page.context().close());
        });
        after(async () => {
            for (const undo of undoings) await undo();
        });
        for (const [name, body] of Object.entries(cases))
            test(name, async () => {
                await body(visit);
                assert.deepEqual(visit.page.errors, []);
            });
    });
}

async function whisper(page, toName, text) {
    await page.selectOption('#scope', { label: 'whisper' });
    await page.fill('#listener', toName);
    await say(page, 'whisper', text);
}

async function keepsTheWhisperChosen({ page, bob }) {
    await page.selectOption('#scope', { label: 'whisper' });
    await page.fill('#listener', 'Bob');
    for (const key of ['w', 'f', 'ArrowUp']) await page.press('#scope', key);
    await page.fill('#line', 'a secret');
    await page.press('#line', 'Enter');
    await bob.waitForMessage(({ chat }) => chat?.text === 'a secret');
    assert.equal(bob.events.find((it) => it.message?.chat).message.chat.scope, Scope.SCOPE_WHISPER);
}

async function marksAFailedWhisper({ page }) {
    await whisper(page, 'Nobody', 'hello?');
    await whisper(page, 'Bob', 'hello!');
    await waitForText(page, '#log .undelivered', 'not delivered (not online) to Nobody hello?');
    await waitForText(page, '#log li:not(.undelivered)', 'whisper to Bob hello!');
}

async function namesWhatWasRefused({ page }) {
    const lineCount = await page.locator('#log li').count();
    await say(page, 'near', '/party invite Carol');
    await waitForText(page, '#notice', 'Carol: not online');
    await page.click('#skills button:has-text("sweep")');
    await page.click('#skills button:has-text("nova")');
    await waitForText(page, '#notice', 'nova: you are still casting');
    assert.equal(await page.locator('#log li').count(), lineCount);
}

async function invitesAgainAfterADrop(visit) {
    const { server, page, bob, later } = visit;
    const { ACCEPT, INVITE } = SocialIntentAction;
    await say(page, 'near', '/party invite Bob');
    await bob.waitForMessage(({ social }) => social?.event === SocialNoticeEvent.INVITED);
    bob.client.social(ACCEPT, Scope.SCOPE_PARTY);
    await waitForText(page, '#log li', 'Bob joined the party');
    bob.connection.close();
    await waitForText(page, '#log li', 'Bob left the party');

    visit.bob = await join(later, server, 'Bob');
    visit.bob.client.social(INVITE, Scope.SCOPE_PARTY, 'Ada');
    await waitForText(page, '#log li', 'Bob invites you');
}

async function survivesARefusedName({ server, page, bob }) {
    const { id } = await server.truthOf('Ada');
    bob.client.say(Scope.SCOPE_WHISPER, 'for Ada alone', 'Ada');
    await waitForText(page, '#log li', 'for Ada alone');
    await rename(page, 'Bob');
    await waitForText(page, '#notice', 'belongs to another key');
    assert.equal(await page.inputValue('#name'), 'Ada');
    await say(page, 'world', 'still here');
    await bob.waitForMessage(({ chat }) => chat?.text === 'still here' && chat.speaker_id === id);

    await rename(page, 'Eve');
    await waitForViewer(page, 'Eve');
    assert.equal(await page.locator('#log li').count(), 0);
    await until(async () => !(await server.truthOf('Ada')));
}

async function showsHealthAndDeath({ server, page, bob }) {
    await server.order('Ada', { set: { hp: 10 } });
    await waitForText(page, '#vitals', '10 of 100');
    bob.client.cast(0);
    await waitForText(page, '#death', /You died\s*Killed by Bob/);
    await server.order('Ada', { set: { hp: 100 } });
    await waitForText(page, '#notice', 'You are alive again');
    await page.locator('#death').waitFor({ state: 'hidden' });
}

async function retriesTheMap({ server, page }) {
    await page.route('**/maps/1.json', (route) => route.fulfill({ body: 'not a map' }));
    await server.order('Ada', { teleport: { scene: 'cellar', position: { x: 5, y: 5 } } });
    await waitForText(page, '#no-map', 'The map did not load');
    await page.unroute('**/maps/1.json');
    await page.locator('#no-map').waitFor({ state: 'hidden' });
    await waitForMap(page);
}

for (const [title, screen] of Object.entries({ 'in a window': {}, 'on a phone': PHONE })) {
    describeVisit(title, screen, {
        'a key for walking does not change who hears the next line': keepsTheWhisperChosen,
        'a whisper that failed is marked': marksAFailedWhisper,
        'a refusal names the skill or the player, outside the chat': namesWhatWasRefused,
        'a party of two can form again after one drops out': invitesAgainAfterADrop,
        'health, death and the return are shown': showsHealthAndDeath,
        'a map that failed is reported, and asked for again': retriesTheMap,
        'a refused name changes nothing, and an accepted one clears the chat': survivesARefusedName,
    });
}

const OUTER_RING_M = 85;
const wideWorld = (later) => [
    '--data',
    scratchFolder(later, {
        'scenes.csv': 'name,width,height,view,margin\nplain,400,400,30 60 80,5',
    }),
];

/** Returns the pixel where Bob then is. */
async function placeBobToTheEast(server, page) {
    await server.order('Ada', { teleport: { position: { x: 200, y: 200 } } });
    await server.order('Bob', { teleport: { position: { x: 220, y: 200 } } });
    await waitForText(page, '#count-1', /^1$/);
    await waitForStillness(page);
    const [x, y] = await pixelAt(page, 0, 0);
    return [x + (20 / OUTER_RING_M) * (await drawnOn(page)).ringPixels, y];
}

async function isLegible({ server, page }) {
    await placeBobToTheEast(server, page);
    await server.order('Bob', { set: { hp: 90 } });
    await until(async () => (await drawnOn(page)).texts.includes('Bob'));
    await until(() => showsColour(page, '--harm'));
    assert.doesNotMatch(await page.locator('.hint:visible').innerText(), /WASD|Click|Enter/);

    const { width, height } = page.viewportSize();
    for (const control of await page
        .locator(':is(header, main, footer) :is(button, input, select):visible')
        .all()) {
        const box = await control.boundingBox();
        assert.ok(box.x + box.width <= width && box.y + box.height <= height && box.height >= 40);
    }
}

async function isPlayedByTouch({ server, page }) {
    await page.touchscreen.tap(...(await placeBobToTheEast(server, page)));
    await waitForText(page, '#target', 'Bob');
    await page.tap('#untarget');
    await page.locator('#target').waitFor({ state: 'hidden' });

    const { ringPixels } = await drawnOn(page);
    await pinchOpen(page);
    await until(async () => (await drawnOn(page)).ringPixels > 1.8 * ringPixels);
    await page.tap('#zoom-out');
    await until(async () => (await drawnOn(page)).ringPixels < 1.5 * ringPixels);

    const [x, y] = await pixelAt(page, 0, 0);
    const lift = await touch(page, [[x, y]], [[x, y - 20]], [[x, y - 40]]);
    await until(async () => (await server.truthOf('Ada')).position.y < 198);
    await lift();
}

async function takesATapAfterAFlick({ page }) {
    const { ringPixels } = await drawnOn(page);
    await flick(page);
    await page.tap('#zoom-out');
    await until(async () => (await drawnOn(page)).ringPixels < 0.8 * ringPixels);
}

for (const [how, screen] of Object.entries({ upright: PHONE, sideways: SIDEWAYS_PHONE })) {
    const cases = {
        'names, health bars, hints and controls suit it': isLegible,
        'fingers target, clear the target, zoom and steer': isPlayedByTouch,
        'a button takes the first tap after a quick drag': takesATapAfterAFlick,
    };
    describeVisit(`on a phone held ${how}`, screen, cases, wideWorld);
}
