// The web port's plain HTTP.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';

import {
    connectTo,
    programPath,
    scratchFolder,
    squareMap,
    startServer,
    startStepped,
    TEST_WORLD,
    until,
    withCleanUp,
} from './rig.mjs';
import { logIn } from './socket_client.mjs';

const MAX_HTTP_CONNECTIONS = 256;
const MAX_WALLS = 50_000;

/** A copy of the server, with these files where it looks for its own. */
async function startInstalled(later, files) {
    const folder = scratchFolder(later, files);
    const program = join(folder, 'bin/scene_server');
    cpSync(programPath('scene_server'), program);
    return { folder, server: await startServer(later, TEST_WORLD, program) };
}

const getJson = async (server, path) => JSON.parse((await server.get(path)).body);

test(
    'without a page, the root says how to get one',
    withCleanUp(async (later) => {
        const { server } = await startInstalled(later, {});
        const { status, body } = await server.get('/');
        assert.equal(status, 404);
        assert.match(body, /\.\/run play/);
    }),
);

test(
    "only the page's files are served, as they were at the start",
    withCleanUp(async (later) => {
        const { folder, server } = await startInstalled(later, {
            'share/sightline/page/index.html': '<p>hello',
            'share/sightline/page/draw/pen.js': 'export {};',
            'share/sightline/page/notes.md': 'not a kind that is served',
            'share/sightline/beside.txt': 'not part of the page',
        });
        const root = await server.get('/?from=a-link');
        assert.deepEqual([root.status, root.body], [200, '<p>hello']);
        assert.match(root.headers['content-security-policy'], /default-src 'none'/);
        assert.doesNotMatch(root.headers['content-security-policy'], /unsafe/);
        assert.match(
            (await server.get('/draw/pen.js')).headers['content-type'],
            /^text\/javascript/,
        );
        assert.equal((await server.get('/', { method: 'HEAD' })).status, 200);
        assert.equal((await server.get('/', { method: 'DELETE' })).status, 501);

        cpSync(
            join(folder, 'share/sightline/beside.txt'),
            join(folder, 'share/sightline/page/late.txt'),
        );
        for (const path of [
            '/../beside.txt',
            '/%2e%2e/beside.txt',
            '/draw',
            '/notes.md',
            '/late.txt',
        ])
            assert.equal((await server.get(path)).status, 404, path);
    }),
);

test(
    "a map has its scene's size, walls and portals",
    withCleanUp(async (later) => {
        const server = await startServer(later, TEST_WORLD);
        const { walls, ...yard } = await getJson(server, '/maps/0.json');
        const portal = { to: 'cellar', x_m: 18, y_m: 24, width_m: 4, height_m: 2 };
        assert.deepEqual(yard, { name: 'yard', width_m: 60, height_m: 40, portals: [portal] });
        const inMetres = walls.rectangles.map((cells) =>
            cells.map((count) => count * walls.cell_m),
        );
        assert.deepEqual(inMetres, [
            [2, 3, 4, 5],
            [2, 8, 10, 1],
        ]);
        assert.deepEqual((await getJson(server, '/maps/1.json')).walls.rectangles, []);
        assert.equal((await server.get('/maps/2.json')).status, 404);
    }),
);

test(
    'a map with too many walls is drawn in coarser cells',
    withCleanUp(async (later) => {
        const stripe = (_, i) => ({ x: 4 * i, y: 0, width: 2, height: 700, rotation: 30 });
        const map = squareMap(600, 'collision', Array.from({ length: 150 }, stripe));
        const folder = scratchFolder(later, {
            'scenes.csv': 'name,map\nmaze,maze.json',
            'maps/maze.json': map,
        });
        const { walls } = await getJson(
            await startServer(later, ['--data', folder]),
            '/maps/0.json',
        );
        assert.ok(walls.cell_m > 0.5);
        assert.ok(walls.rectangles.length > MAX_WALLS / 4 && walls.rectangles.length <= MAX_WALLS);
    }),
);

test(
    'the figures as JSON are those that Prometheus gets',
    withCleanUp(async (later) => {
        const server = await startStepped(later);
        await logIn(later, server, 'ada');
        const counters = await server.counters();
        const { body } = await server.get('/metrics');
        assert.deepEqual(counters.scene_entities, { yard: 1, cellar: 0 });
        assert.ok(body.includes(`\nsightline_ticks_total ${counters.ticks_total}\n`));
        const names = [...body.matchAll(/^# TYPE sightline_(\w+)/gm)].map(([, name]) => name);
        assert.deepEqual(Object.keys(counters), names);
    }),
);

test(
    'the longest silent connections make way, and WebSockets stay',
    withCleanUp(async (later) => {
        const server = await startStepped(later);
        const player = await logIn(later, server, 'ada');
        const before = await server.counters();

        const surplus = 200;
        const sockets = Array.from({ length: MAX_HTTP_CONNECTIONS + surplus }, () =>
            connectTo(server.http).resume(),
        );
        later(() => sockets.forEach((socket) => socket.destroy()));
        await Promise.all(sockets.map((socket) => once(socket, 'connect')));
        const after = await server.counters();
        assert.ok(
            after.process_open_descriptors - before.process_open_descriptors <=
                MAX_HTTP_CONNECTIONS,
        );
        await until(() => sockets.slice(0, surplus).every((socket) => socket.destroyed));
        assert.equal(sockets.at(-1).destroyed, false);

        player.send({ intent: { say: { text: Buffer.from('still here') } } });
        await server.stepUntil(() => player.hasHeard('still here'));
    }),
);
