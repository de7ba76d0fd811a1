// The page in a real Chromium, driven and judged only by what a visitor can do and see.
/* global document */
import assert from 'node:assert/strict';
import { test } from 'node:test';

import {
    openPage,
    pixelAt,
    play,
    rename,
    say,
    showsColour,
    waitForStillness,
    waitForText,
    waitForViewer,
} from './chromium.mjs';
import { join } from './node_player.mjs';
import { startServer, TEST_WORLD, until, withCleanUp } from './rig.mjs';
import { sharedChromium } from './shared_chromium.mjs';

const MARKUP = '<script>document.title="run"</script><img src=x>';
const MARKED_UP_NAME = '<b>Bob</b>';

/** The yard is 60 m wide and 40 m high, and this much is shown by "Whole scene". */
const OVERVIEW_M = { width: 60 / 0.96, height: 40 / 0.96 };

const waitForCount = (page, what, count) =>
    waitForText(page, `#count-${what}`, new RegExp(`^${count}$`));

test(
    'two pages see each other, cast, chat and part',
    withCleanUp(async (later) => {
        const server = await startServer(later, TEST_WORLD);
        const browser = await sharedChromium(later);
        const ada = await play(browser, server, 'Ada');
        const bob = await play(browser, server, MARKED_UP_NAME);
        await waitForText(ada, '#crossings li', `enter ${MARKED_UP_NAME}`);
        await Promise.all([waitForCount(ada, 1, 1), waitForCount(bob, 1, 1)]);

        await bob.keyboard.press('1');
        await ada.mouse.click(...(await pixelAt(ada, -1, 0)));
        await ada.mouse.move(...(await pixelAt(ada, 0, 0)));
        await waitForText(ada, '#card', /Ada.*82 of 100/s);

        // Only once the first cast has faded does that colour mean the second.
        await until(async () => !(await showsColour(ada, '--harm')));
        await bob.mouse.move(...(await pixelAt(bob, 3, 0)));
        await bob.keyboard.press('2');
        await until(() => showsColour(ada, '--harm'));

        await say(bob, 'near', MARKUP);
        await waitForText(ada, '#log li', `near ${MARKED_UP_NAME} ${MARKUP}`);
        assert.equal(
            await ada.locator('#log :is(script, img, bdi *), #crossings bdi *').count(),
            0,
        );
        assert.equal(await ada.title(), 'Sightline');

        await ada.keyboard.down('a');
        await waitForText(ada, '#crossings li:first-child', `leave ${MARKED_UP_NAME}`);
        await waitForText(bob, '#crossings li:first-child', 'leave Ada');
        await ada.keyboard.up('a');
        await Promise.all([waitForCount(ada, 3, 0), waitForCount(ada, 4, 1)]);
        await waitForText(ada, '#rate-broadcast', 'B/s');
        assert.deepEqual([...ada.errors, ...bob.errors], []);
    }),
);

test(
    'chat reaches every scope, even through a portal',
    withCleanUp(async (later) => {
        const server = await startServer(later, TEST_WORLD);
        const browser = await sharedChromium(later);
        const ada = await play(browser, server, 'Ada');
        const bob = await play(browser, server, 'Bob');
        await say(bob, 'scene', 'hello, yard');
        await waitForText(ada, '#log li', 'scene Bob hello, yard');
        await ada.mouse.click(...(await pixelAt(ada, 0, 5)));
        await waitForText(ada, '#scene-name', 'cellar');

        await say(ada, 'near', '/guild found Moles');
        await waitForText(ada, '#log li', 'Ada joined the guild Moles');
        for (const group of ['party', 'guild', 'friends']) {
            await say(ada, 'near', `/${group} invite Bob`);
            await waitForText(bob, '#log li', `/${group} accept`);
            await say(bob, 'near', `/${group} accept`);
            await waitForText(ada, '#log li', `Bob joined the ${group}`);
            await say(ada, group, 'welcome');
            await waitForText(bob, '#log li', `${group} Ada welcome`);
        }
        await say(bob, 'world', 'with\u0007a bell');
        await waitForText(ada, '#log li', 'world Bob with a bell');
        await bob.selectOption('#scope', { label: 'whisper' });
        await bob.fill('#listener', 'ada');
        await say(bob, 'whisper', 'psst');
        await waitForText(ada, '#log li', 'whisper Bob psst');
        assert.deepEqual([...ada.errors, ...bob.errors], []);
    }),
);

test(
    "the page keeps itself within the server's limits",
    withCleanUp(async (later) => {
        const server = await startServer(later, TEST_WORLD);
        const page = await play(await sharedChromium(later), server, 'Ada');
        await say(page, 'near', 'ü'.repeat(300));
        await waitForText(page, '#notice', 'at most 512 bytes');
        await page.evaluate(() => {
            for (let i = 0; i < 40; i++) {
                document.getElementById('line').value = 'again';
                document.getElementById('chat').requestSubmit();
            }
            for (let i = 0; i < 400; i++) document.querySelector('#skills button').click();
        });
        await waitForText(page, '#notice', 'Not sent');
        await until(async () => (await server.counters()).casts_total > 50);

        const quiet = await server.counters();
        assert.deepEqual(
            [quiet.disconnects_total.chat_rate, quiet.disconnects_total.message_rate],
            [0, 0],
        );
    }),
);

test(
    'a first visit watches a player, and may pick another',
    withCleanUp(async (later) => {
        const server = await startServer(later, TEST_WORLD);
        const browser = await sharedChromium(later);
        await join(later, server, 'Ada');
        const watcher = await openPage(browser, server, '');
        await waitForViewer(watcher, 'Ada');
        await join(later, server, 'Bob');
        await waitForCount(watcher, 'observers', 1);

        // So far that he is drawn there at once: a shorter move would be eased in.
        const teleport = { scene: 'yard', position: { x: 40, y: 20 } };
        await server.ask({ order: { subject: 'Bob', teleport } });
        await waitForText(watcher, '#crossings li:first-child', 'leave Bob');
        await Promise.all([waitForCount(watcher, 4, 1), waitForCount(watcher, 'observers', 0)]);

        // Bob is under the pointer, so he is dragged along and zoomed in on.
        await watcher.click('#overview');
        await waitForStillness(watcher);
        const [x, y] = await pixelAt(watcher, 10, 0, OVERVIEW_M);
        await watcher.mouse.move(x, y);
        await waitForText(watcher, '#card', /Bob.*out of view/s);
        await watcher.mouse.down();
        await watcher.mouse.move(x + 100, y + 50, { steps: 4 });
        await watcher.mouse.up();
        await watcher.mouse.wheel(0, -400);
        await waitForStillness(watcher);
        await watcher.mouse.click(x + 100, y + 50);
        await waitForViewer(watcher, 'Bob');

        await watcher.selectOption('#scenes', 'cellar');
        await waitForText(watcher, 'aside h2', 'nobody sees in cellar');
        assert.deepEqual(watcher.errors, []);
    }),
);

test(
    'the page comes back with the server, but not when it is replaced or refused',
    withCleanUp(async (later) => {
        const first = await startServer(later, TEST_WORLD);
        const browser = await sharedChromium(later);
        const page = await openPage(browser, first, '');
        await page.locator('[data-link=connected]').waitFor();
        await first.stop();
        await waitForText(page, '#status', 'The server is gone');

        // This one takes no spectators, so the page turns to playing.
        const server = await startServer(later, [
            ...TEST_WORLD,
            '--http',
            first.http,
            '--listen',
            '0.0.0.0:0',
        ]);
        await waitForText(page, '#viewer', 'guest-');
        const name = await page.inputValue('#name');

        const secondTab = await page.context().newPage();
        await secondTab.goto(page.url());
        await waitForViewer(secondTab, name);
        await waitForText(page, '#status', 'logged in elsewhere');

        const stranger = await play(browser, server, 'Eve');
        await rename(stranger, name);
        await waitForText(stranger, '#notice', 'belongs to another key');
        const { disconnects_total } = await server.counters();
        assert.deepEqual([disconnects_total.replaced, disconnects_total.wrong_key], [1, 1]);

        await rename(secondTab, 'Twin');
        await waitForViewer(secondTab, 'Twin');
        await page.click('#retry');
        await page.locator('[data-link=connected]').waitFor();
        await waitForViewer(page, name);
    }),
);
