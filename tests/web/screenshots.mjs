// Takes the pictures of docs/page.md, on the demo world with bots: node tests/web/screenshots.mjs
import { setTimeout as sleep } from 'node:timers/promises';

import { launchChromium, openPage, PHONE, pixelAt, play, say, waitForText } from './chromium.mjs';
import { sourcePath, startBots, startServer, withCleanUp } from './rig.mjs';

const WINDOW = { viewport: { width: 1280, height: 800 } };
const FIGURES_MS = 5000;
const PIXELS_PER_M = 3.5;

const save = (page, name) => page.screenshot({ path: sourcePath(`docs/images/${name}.png`) });

async function showWatch(browser, server) {
    const page = await openPage(browser, server, '', WINDOW);
    await waitForText(page, '#saving', 'fewer');
    await sleep(FIGURES_MS);
    await save(page, 'watch');
    await page.close();
}

/** Puts the player this far from the newest entity of that name, and clicks on it. */
async function approach(server, page, name, eastM, southM) {
    const { entities } = (await server.ask({ truth: {} })).truth;
    const { x, y } = entities.findLast((each) => each.name === name).position;
    const position = { x: x - eastM, y: y - southM };
    await server.order(await page.inputValue('#name'), { teleport: { position } });
    await sleep(1000);
    const [left, top] = await pixelAt(page, 0, 0);
    const at = [left + eastM * PIXELS_PER_M, top + southM * PIXELS_PER_M];
    await (page.viewportSize().width < 500 ? page.touchscreen.tap(...at) : page.mouse.click(...at));
}

/** Each step is a skill, and how many ms to wait after it. */
async function castInTurn(page, steps) {
    for (const [name, waitMs] of Object.entries(steps)) {
        await page.dispatchEvent(`#skills button:has-text("${name}")`, 'click');
        await sleep(waitMs);
    }
}

async function showTown(browser, server) {
    const page = await play(browser, server, 'Grace', WINDOW);
    await approach(server, page, 'merchant', 0, -3);
    await page.click('#choices button');
    await say(page, 'near', 'Stand back, fire incoming');
    await sleep(FIGURES_MS);
    const [x, y] = await pixelAt(page, 0, 0);
    await page.mouse.move(x + 50, y + 30);
    await castInTurn(page, { blaze: 1000 });
    await page.mouse.move(x - 70, y + 20);
    await castInTurn(page, { meteor: 500 });
    await save(page, 'play');
    await page.close();
}

async function showCrypt(browser, server) {
    const page = await play(browser, server, 'Ada', PHONE);
    await approach(server, page, 'merchant', 0, -3);
    await page.click('#choices button:has-text("crypt")');
    await waitForText(page, '#scene-name', 'crypt');
    await approach(server, page, 'lich', 14, 0);
    for (let i = 0; i < 2; i++) await page.tap('#zoom-in');
    await castInTurn(page, { dart: 300, blaze: 700, fireball: 500 });
    await save(page, 'phone');
}

await withCleanUp(async (later) => {
    const server = await startServer(later, []);
    startBots(later, server, 'walker', 230);
    startBots(later, server, 'hunter', 30, 'fight');
    const browser = await launchChromium(later);
    await showWatch(browser, server);
    await showTown(browser, server);
    await showCrypt(browser, server);
})();
