// Takes the pictures of docs/page.md, on the demo world with bots: node tests/web/screenshots.mjs
import { setTimeout as sleep } from 'node:timers/promises';

import { launchChromium, openPage, PHONE, pixelAt, play, say, waitForText } from './chromium.mjs';
import { sourcePath, startBots, startServer, withCleanUp } from './rig.mjs';

const WINDOW = { viewport: { width: 1280, height: 800 } };
const FIGURES_MS = 5000;

const save = (page, name) => page.screenshot({ path: sourcePath(`docs/images/${name}.png`) });
const cast = (page, name) => page.dispatchEvent(`#skills button:has-text("${name}")`, 'click');

async function showWatch(browser, server) {
    const page = await openPage(browser, server, '', WINDOW);
    await waitForText(page, '#saving', 'fewer');
    await sleep(FIGURES_MS);
    await save(page, 'watch');
    await page.close();
}

/** The player stands beside the merchant, with a rat to fight. */
async function showPlay(browser, server, name, screen, picture) {
    const page = await play(browser, server, name, screen);
    const { entities } = (await server.ask({ truth: {} })).truth;
    const { x, y } = entities.find((each) => each.name === 'merchant').position;
    await server.order(name, { teleport: { position: { x, y: y + 3 } } });
    await say(page, 'near', 'Stand back, fire incoming');
    await sleep(FIGURES_MS);
    await picture(page);
    await page.close();
}

await withCleanUp(async (later) => {
    const server = await startServer(later, []);
    startBots(later, server, 'walker', 230);
    startBots(later, server, 'hunter', 30, 'fight');
    const browser = await launchChromium(later);
    await showWatch(browser, server);
    await showPlay(browser, server, 'Grace', WINDOW, async (page) => {
        const [x, y] = await pixelAt(page, 0, 0);
        await page.mouse.move(x + 50, y + 30);
        await cast(page, 'blaze');
        await sleep(1200);
        await page.mouse.move(x - 70, y + 20);
        await cast(page, 'meteor');
        await sleep(500);
        await save(page, 'play');
    });
    await showPlay(browser, server, 'Ada', PHONE, async (page) => {
        const [x, y] = await pixelAt(page, 0, 0);
        await page.touchscreen.tap(x, y - 10);
        await page.click('#choices button');
        await sleep(500);
        await save(page, 'phone');
    });
})();
