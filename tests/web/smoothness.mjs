// Measures the Watch view on 5,000 walking entities, and the tick beside spectators that don't read.
// Prints JSON. It times things, so it is not one of the tests: node tests/web/smoothness.mjs
/* global window */
import { setTimeout as sleep } from 'node:timers/promises';

import { launchChromium, openPage, waitForText } from './chromium.mjs';
import { scratchFolder, squareMap, startBots, startServer, until, withCleanUp } from './rig.mjs';
import { loginOf, openSocket } from './socket_client.mjs';

const SIDE_M = 1000;
const BOT_COUNT = 300;
const PATROL_COUNT = 4700;
const STALLED_COUNT = 8;
const SAMPLE_MS = 4000;
const POLL_MS = 500;

/** Unlike monsters, NPCs on patrol never rest or sleep. */
function patrol(_, number) {
    const spread = (step) => ((number * step) % 1) * (SIDE_M - 100);
    const [dx, dy] = [Math.cos(number), Math.sin(number)].map((part) => 45 * part);
    const polyline = [
        { x: 0, y: 0 },
        { x: dx, y: dy },
    ];
    return {
        type: 'npc',
        name: 'guard',
        x: 50 + spread(Math.SQRT2 * number),
        y: 50 + spread(Math.PI * number),
        polyline,
    };
}

async function startCrowd(later) {
    const spawnArea = { type: 'spawn', x: 0, y: 0, width: SIDE_M, height: SIDE_M };
    const folder = scratchFolder(later, {
        'scenes.csv': 'name,map,width,height\nplain,plain.json,,\nvoid,,10,10',
        'npcs.csv': 'name,speed\nguard,5',
        'maps/plain.json': squareMap(SIDE_M, 'things', [
            spawnArea,
            ...Array.from({ length: PATROL_COUNT }, patrol),
        ]),
    });
    const server = await startServer(later, ['--data', folder]);
    startBots(later, server, 'bot', BOT_COUNT);
    await until(
        async () => (await server.counters()).clients === BOT_COUNT,
        () => sleep(POLL_MS),
    );
    return server;
}

const riseBetween = (before, after) => (name) => after[name] - before[name];

const percentile = (values, share) =>
    +[...values].sort((a, b) => a - b)[Math.floor(share * values.length)].toFixed(2);

async function tickCpuMs(server) {
    const before = await server.counters();
    await sleep(SAMPLE_MS);
    const rise = riseBetween(before, await server.counters());
    return +((1000 * rise('process_cpu_seconds_total')) / rise('ticks_total')).toFixed(2);
}

/** Runs in the page, before its own code. */
function recordFrames() {
    const request = window.requestAnimationFrame;
    window.drawn = [];
    window.requestAnimationFrame = (draw) =>
        request((atMs) => {
            const startMs = performance.now();
            draw(atMs);
            window.drawn.push({ atMs, scriptMs: performance.now() - startMs });
        });
}

/** Of all the browser's processes. On a busy machine this says more than the time between frames. */
async function browserCpuMs(browser) {
    const session = await browser.newBrowserCDPSession();
    const { processInfo } = await session.send('SystemInfo.getProcessInfo');
    return 1000 * processInfo.reduce((sum, { cpuTime }) => sum + cpuTime, 0);
}

async function frameTimes(browser, page) {
    const startCpuMs = await browserCpuMs(browser);
    await page.evaluate(() => void window.drawn.splice(0));
    await sleep(SAMPLE_MS);
    const cpuMs = (await browserCpuMs(browser)) - startCpuMs;
    const drawn = await page.evaluate(() => window.drawn);
    const gapsMs = drawn.slice(1).map(({ atMs }, i) => atMs - drawn[i].atMs);
    return {
        frames_per_s: Math.round((1000 * gapsMs.length) / (drawn.at(-1).atMs - drawn[0].atMs)),
        cpu_ms_per_frame: +(cpuMs / drawn.length).toFixed(1),
        frame_ms_p50: percentile(gapsMs, 0.5),
        frame_ms_p99: percentile(gapsMs, 0.99),
        script_ms_p50: percentile(
            drawn.map(({ scriptMs }) => scriptMs),
            0.5,
        ),
    };
}

async function measureWatching(later, server) {
    const browser = await launchChromium(later);
    const page = await openPage(browser, server, '', {
        prepare: recordFrames,
        fullRate: true,
        viewport: { width: 1280, height: 800 },
    });
    await waitForText(page, '#viewer', 'bot');
    await waitForText(page, '#count-4', /^4,[89]/);
    const following = await frameTimes(browser, page);
    await page.click('#overview');
    const whole_scene = await frameTimes(browser, page);
    await browser.close();
    return { following, whole_scene };
}

/** Going out of the scene and back brings all of it again, which soon fills a socket. */
async function stallSpectators(later, server) {
    const spectators = [];
    while (spectators.length < STALLED_COUNT) spectators.push(await openSocket(later, server));
    for (const spectator of spectators) {
        spectator.socket.pause();
        spectator.send(loginOf());
    }
    const watch = (scene_index) =>
        spectators.forEach((each) => each.send({ watch: { scene_index } }));
    await until(async () => {
        watch(1);
        await sleep(POLL_MS / 2);
        watch(0);
        await sleep(POLL_MS);
        const before = await server.counters();
        await sleep(POLL_MS);
        const rise = riseBetween(before, await server.counters());
        return rise('backed_up_ticks_total') >= STALLED_COUNT * rise('ticks_total');
    });
}

await withCleanUp(async (later) => {
    const server = await startCrowd(later);
    const watching = await measureWatching(later, server);
    const alone = await tickCpuMs(server);
    await stallSpectators(later, server);
    await sleep(SAMPLE_MS);
    const beside_stalled = await tickCpuMs(server);
    const { scene_entities, backlog_bytes, spectators } = await server.counters();
    const figures = {
        entities: scene_entities.plain,
        ...watching,
        server_cpu_ms_per_tick: { alone, beside_stalled },
        stalled: { spectators, backlog_bytes },
    };
    console.log(JSON.stringify(figures, undefined, 2));
})();
