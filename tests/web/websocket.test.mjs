// /ws: who may open it, and that it is the game port's stream under the game port's limits.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { buffer } from 'node:stream/consumers';
import { test } from 'node:test';

import { encodeMessage, FrameReader, utf8 } from '../../clients/js/src/wire.js';
import { Reason } from '../../clients/js/src/generated/protocol.js';
import {
    connectTo,
    requirePackage,
    scratchFolder,
    squareMap,
    startServer,
    startStepped,
    until,
    withCleanUp,
} from './rig.mjs';
import { logIn, loginOf, openSocket, readEverything } from './socket_client.mjs';

const NORMAL_CLOSURE = 1000;

const say = (text) => ({ intent: { say: { text: utf8(text) } } });
const streamOf = (...messages) => Buffer.concat(messages.map(encodeMessage));

test(
    'a page may connect only from our own origin, or one that is allowed',
    withCleanUp(async (later) => {
        const server = await startStepped(
            later,
            '--allow-origin',
            'https://a.example,https://b.example',
        );
        for (const origin of [`http://${server.http}`, 'https://b.example', undefined])
            await openSocket(later, server, { origin });
        for (const origin of [
            'https://c.example',
            'https://b.example.org',
            'http://127.0.0.1:1',
            'null',
        ])
            await assert.rejects(openSocket(later, server, { origin }), /403/, origin);

        const renamed = { origin: 'http://c.example', headers: { Host: 'c.example' } };
        await assert.rejects(openSocket(later, server, renamed), /403/);
        await openSocket(later, await startStepped(later, '--allow-origin', '*'), renamed);
    }),
);

test(
    'what is not a handshake is refused',
    withCleanUp(async (later) => {
        const server = await startStepped(later);
        assert.equal((await server.get('/ws')).status, 400);
        await assert.rejects(openSocket(later, server, { protocolVersion: 8 }), /400/);
    }),
);

test(
    'beyond loopback, spectators need a flag',
    withCleanUp(async (later) => {
        const everywhere = ['--listen', '0.0.0.0:0'];
        const refused = await logIn(later, await startStepped(later, ...everywhere));
        assert.equal(refused.reason, Reason.REASON_NOT_ALLOWED);
        const admitted = await logIn(
            later,
            await startStepped(later, ...everywhere, '--allow-spectators'),
        );
        assert.deepEqual(admitted.mirror.welcome.scene_names, ['yard', 'cellar']);
    }),
);

test(
    'the boundaries of messages and fragments mean nothing',
    withCleanUp(async (later) => {
        const server = await startStepped(later);
        const client = await openSocket(later, server);
        const pong = once(client.socket, 'pong');
        for (const [at, byte] of streamOf(loginOf('ada'), say('in pieces')).entries()) {
            client.socket.send(Uint8Array.of(byte), { fin: at % 7 === 0 });
            if (at === 3) client.socket.ping('between fragments');
        }
        await server.stepUntil(() => client.hasHeard('in pieces'));
        assert.equal(String((await pong)[0]), 'between fragments');

        // More than the server holds for a client at a time.
        const lines = Array.from({ length: 18 }, (_, i) => String(i).padEnd(500, '.'));
        client.socket.send(streamOf(...lines.map(say)));
        await server.stepUntil(() => lines.every((line) => client.hasHeard(line)));
    }),
);

test(
    'a ping is answered in the next tick, even one with no frame',
    withCleanUp(async (later) => {
        const server = await startStepped(later);
        const client = await logIn(later, server, 'ada');
        await server.step(3);
        const before = await server.counters();
        const pong = once(client.socket, 'pong');
        client.socket.ping();
        client.send({ ping: {} }); // counted, so it shows when both have arrived
        await until(
            async () =>
                (await server.counters()).received_bytes_total > before.received_bytes_total,
        );
        await server.step();
        await pong;
        assert.equal((await server.counters()).sent_bytes_total, before.sent_bytes_total);
    }),
);

test(
    'the subprotocol "binary" is accepted, and a text message closes the socket',
    withCleanUp(async (later) => {
        const server = await startStepped(later);
        const WebSocket = requirePackage('ws');
        const socket = new WebSocket(`ws://${server.http}/ws`, ['base64', 'binary']);
        await once(socket, 'open');
        assert.equal(socket.protocol, 'binary');

        const closed = once(socket, 'close');
        socket.send('{"login": "ada"}');
        await server.stepUntil(() => socket.readyState === WebSocket.CLOSED);
        assert.deepEqual((await closed).map(String), ['1003', 'send binary messages, not text']);
        assert.equal((await server.counters()).received_bytes_total, 0);
    }),
);

const login = loginOf('ada');
const OFFENCES = [
    ['BAD_VERSION', streamOf({ login: { ...login.login, protocol_version: 99 } })],
    ['BAD_NAME', streamOf(loginOf(' ada'))],
    ['MALFORMED', Buffer.from([2, 0xff, 0xff])],
    ['FRAME_TOO_LARGE', streamOf(say('x'.repeat(100_000)))],
    ['OUT_OF_TURN', streamOf(say('too soon'))],
    ['BAD_VALUE', streamOf(login, { intent: { walk_deg: NaN } })],
    ['MESSAGE_RATE', streamOf(login, ...Array(5000).fill({ ping: {} }))],
    ['CHAT_RATE', streamOf(login, ...Array(30).fill(say('again')))],
    ['LOGIN_TIMEOUT', streamOf(login).subarray(0, 5)],
    ['IDLE', streamOf(login)],
];

test(
    'each offence gets the reason that it gets on TCP',
    withCleanUp(async (later) => {
        const server = await startStepped(later);
        for (const [name, bytes] of OFFENCES) {
            const socket = connectTo(server.listening);
            const received = buffer(socket);
            await new Promise((written) => socket.write(bytes, written));
            await server.stepUntil(() => socket.destroyed);
            const { bye } = new FrameReader().read(await received).at(-1);

            const client = await openSocket(later, server);
            client.socket.send(bytes);
            await server.stepUntil(() => client.closeCode);
            const reason = Reason[`REASON_${name}`];
            assert.deepEqual(
                [bye.reason, client.reason, client.closeCode],
                [reason, reason, NORMAL_CLOSURE],
                name,
            );
        }
    }),
);

test(
    'a client is told when it is replaced, and when the server stops',
    withCleanUp(async (later) => {
        const server = await startStepped(later);
        const first = await logIn(later, server, 'ada');
        const second = await logIn(later, server, 'ada');
        await server.stop();
        await until(() => first.closeCode && second.closeCode);
        assert.deepEqual(
            [first.reason, second.reason],
            [Reason.REASON_REPLACED, Reason.REASON_SHUTDOWN],
        );
    }),
);

const ENDINGS = {
    'a close': (socket) => socket.close(),
    'a hang-up': (socket) => socket.terminate(),
    'an unmasked frame': (socket) => socket.send(Uint8Array.of(1), { mask: false }),
    'a flood of pings': (socket) => Array.from({ length: 100 }, () => socket.ping()),
    'a flood of empty messages': (socket) =>
        Array.from({ length: 300 }, () => socket.send(new Uint8Array())),
};

for (const [ending, end] of Object.entries(ENDINGS)) {
    test(
        `${ending} logs the player out`,
        withCleanUp(async (later) => {
            const server = await startStepped(later);
            const client = await logIn(later, server, 'ada');
            end(client.socket);
            await server.stepUntil(async () => (await server.counters()).entities.player === 0);
            assert.equal((await server.counters()).disconnects_total.closed, 1);
        }),
    );
}

test(
    'a client that stops reading is sent no more, catches up, or is dropped',
    withCleanUp(async (later) => {
        const count = { name: 'count', type: 'int', value: 2000 };
        const camp = {
            type: 'monster',
            name: 'mole',
            x: 0,
            y: 0,
            width: 900,
            height: 900,
            properties: [count],
        };
        const folder = scratchFolder(later, {
            'scenes.csv': 'name,map\nfield,field.json',
            'monsters.csv': 'name\nmole',
            'maps/field.json': squareMap(900, 'things', [camp]),
        });
        const server = await startServer(later, [
            '--data',
            folder,
            '--lock-step',
            '--sync',
            'broadcast',
        ]);
        const client = await logIn(later, server, 'ada');
        const stepWithPings = (condition) =>
            until(condition, () => {
                client.send({ ping: {} });
                return server.step(20);
            });

        client.socket.pause();
        let stalled;
        await stepWithPings(async () => {
            const before = stalled;
            stalled = await server.counters();
            return stalled.sent_bytes_total === before?.sent_bytes_total;
        });
        const frameBytes = 1.1 * count.value * stalled.sync_full_state_bytes;
        assert.ok(stalled.backlog_bytes > 0 && stalled.backlog_bytes < 2 * frameBytes);
        client.send(say('while stalled'));
        await server.step(5);
        client.socket.resume();
        await readEverything(server, [client]);
        await server.stepUntil(() => client.hasHeard('while stalled'));

        client.socket.pause();
        await stepWithPings(async () => (await server.counters()).clients === 0);
        assert.equal((await server.counters()).disconnects_total.too_slow, 1);
    }),
);
