// A scene_server of the test's own, on free loopback ports. SIGHTLINE_BUILD names the build folder.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { get } from 'node:http';
import { createRequire } from 'node:module';
import { connect } from 'node:net';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';

import { readSchema } from '../../clients/js/schema.js';
import Pbf from '../../clients/js/src/generated/pbf.js';

export const sourcePath = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));
export const programPath = (name) =>
    join(process.env.SIGHTLINE_BUILD ?? sourcePath('build'), 'bin', name);
export const TEST_WORLD = ['--data', sourcePath('tests/web/world')];
export const PATIENCE_MS = Number(process.env.PATIENCE_MS ?? 60_000);
const POLL_MS = 10;

/** Loads one of the page's npm packages. */
export const requirePackage = createRequire(sourcePath('page/package.json'));

const { compile } = await import(
    createRequire(sourcePath('clients/js/package.json')).resolve('pbf/compile')
);
const control = compile(readSchema('control.proto'));

/** Runs a test's body with a list of things to undo, which are undone last first. */
export const withCleanUp = (body) => async () => {
    const undoings = [];
    const failures = [];
    const attempt = (action) =>
        Promise.resolve()
            .then(action)
            .catch((error) => failures.push(error));
    await attempt(() => body((undo) => undoings.push(undo)));
    for (const undo of undoings.reverse()) await attempt(undo);
    if (failures.length) throw failures[0];
};

export async function until(condition, between = () => sleep(POLL_MS)) {
    const deadlineMs = Date.now() + PATIENCE_MS;
    while (!(await condition())) {
        assert.ok(Date.now() < deadlineMs, `gave up waiting for ${condition}`);
        await between();
    }
}

/** A temporary folder with these files in it; what is not text is written as JSON. */
export function scratchFolder(later, files) {
    const folder = mkdtempSync(join(tmpdir(), 'sightline-'));
    later(() => rmSync(folder, { recursive: true }));
    for (const [name, content] of Object.entries(files)) {
        mkdirSync(dirname(join(folder, name)), { recursive: true });
        writeFileSync(
            join(folder, name),
            typeof content === 'string' ? content : JSON.stringify(content),
        );
    }
    return folder;
}

/** A Tiled map of one object layer, in metres. */
export const squareMap = (sideM, name, objects) => ({
    type: 'map',
    orientation: 'orthogonal',
    width: sideM,
    height: sideM,
    tilewidth: 1,
    tileheight: 1,
    tilesets: [],
    properties: [{ name: 'pixels_per_metre', type: 'float', value: 1 }],
    layers: [{ type: 'objectgroup', name, objects: objects.map((each, id) => ({ id, ...each })) }],
});

export function connectTo(address) {
    const { hostname, port } = new URL(`tcp://${address}`);
    return connect({ host: hostname, port, noDelay: true });
}

class Server {
    #process;
    #log;
    #exit;
    #controlChunks;
    #controlSocket;

    async start(program, flags) {
        const free = '127.0.0.1:0';
        const defaults = ['--db', ':memory:', '--listen', free, '--http', free, '--control', free];
        this.#process = spawn(program, [...defaults, ...flags]);
        this.#log = text(this.#process.stderr);
        this.#exit = once(this.#process, 'exit');
        for await (const line of createInterface({ input: this.#process.stdout })) {
            const [what, , address] = line.split(' ');
            this[what] = address;
            if (what === 'control') return;
        }
        assert.fail(`the server did not start: ${await this.#log}`);
    }

    /** Requires a clean exit, so a sanitizer's report fails the test. */
    async stop() {
        this.#controlSocket?.destroy();
        this.#process.kill();
        const [status] = await this.#exit;
        assert.equal(status, 0, await this.#log);
    }

    /** The path goes exactly as it is given. */
    async get(path, options = {}) {
        const [reply] = await once(
            get(`http://${this.http}`, { path, agent: false, ...options }),
            'response',
        );
        return { status: reply.statusCode, headers: reply.headers, body: await text(reply) };
    }

    async counters() {
        return JSON.parse((await this.get('/metrics.json')).body).counters;
    }

    /** One request on the test channel. */
    async ask(request) {
        this.#controlSocket ??= connectTo(this.control);
        this.#controlChunks ??= this.#controlSocket[Symbol.asyncIterator]();
        const writer = new Pbf();
        writer.writeRawMessage(control.writeControlRequest, request);
        this.#controlSocket.write(writer.finish());
        for (let bytes = []; ;) {
            bytes = Uint8Array.from([...bytes, ...(await this.#controlChunks.next()).value]);
            const reader = new Pbf(bytes);
            if (reader.readVarint() + reader.pos === bytes.length)
                return control.readControlReply(reader);
        }
    }

    /** Changes a player or a labelled monster. */
    async order(subject, order) {
        assert.equal((await this.ask({ order: { subject, ...order } })).error, '');
    }

    async truthOf(subject) {
        return (await this.ask({ truth: { subjects: [subject] } })).truth.entities[0];
    }

    /** With --lock-step. */
    async step(count = 1) {
        for (let i = 0; i < count; i++) await this.ask({ step: {} });
    }

    stepUntil(condition) {
        return until(condition, () => this.step());
    }
}

export async function startServer(later, flags, program = programPath('scene_server')) {
    const server = new Server();
    await server.start(program, flags);
    later(() => server.stop());
    return server;
}

export const startStepped = (later, ...flags) =>
    startServer(later, [...TEST_WORLD, '--lock-step', ...flags]);

export function startBots(later, server, prefix, count, behaviour = 'waypoint') {
    const crowd = ['--count', count, '--name-prefix', prefix, '--behaviour', behaviour];
    const flags = ['--connect', server.listening, '--seconds', 0, '--quiet', ...crowd];
    const bots = spawn(programPath('client_sim'), ['bots', ...flags], { stdio: 'ignore' });
    later(() => bots.kill());
    return bots;
}
