// The JavaScript client alone, on frames that are written here and a clock that is counted here.
import assert from 'node:assert/strict';
import { test } from 'node:test';

import Pbf from '../../clients/js/src/generated/pbf.js';
import { readClientMessage, writeFrame } from '../../clients/js/src/generated/protocol.js';
import {
    Client,
    PropertyInfoAudience,
    PropertyInfoType,
    Scope,
} from '../../clients/js/src/index.js';

const OWN_ID = 1;
const OTHER_ID = 2;
const START = { x: 10 * 1024, y: 10 * 1024, stride: 512 }; // 5 m/s at 10 Hz
const { OWNER, NEAR, FAR } = PropertyInfoAudience;
const WELCOME = {
    tick_hz: 10,
    quantum_m: 1 / 32,
    turn_steps: [2, 8, 32],
    features: 3,
    skills: [{ name: 'slash' }, { name: 'nova' }],
    statuses: [{ name: 'poison' }],
    properties: [
        { name: 'gold', audience: OWNER, default_number: 7 },
        { name: 'rage', audience: NEAR },
        { name: 'weight', audience: FAR, type: PropertyInfoType.FLOAT },
        { name: 'title', audience: FAR, type: PropertyInfoType.TEXT },
        { name: 'wanted', audience: FAR, type: PropertyInfoType.BOOL },
    ],
};

/* The codes of docs/protocol.md, as strings of 0 and 1. */
const u = (count, value) => value.toString(2).padStart(count, '0');
const e = (order, value) => {
    const digits = (value + 2 ** order).toString(2);
    return '0'.repeat(digits.length - 1 - order) + digits;
};
const s = (order, value) => e(order, value < 0 ? -2 * value - 1 : 2 * value);
const list = (...records) => e(0, records.length) + records.join('');
const toBytes = (bits) =>
    Uint8Array.from(bits.match(/.{1,8}/g), (byte) => parseInt(byte.padEnd(8, '0'), 2));

/** A whole baseline, with no details: standing, or walking east at 5 m/s. */
const body = (xM, walks = false) =>
    `011${e(1, 0)}${s(15, xM * 32)}${s(15, 320)}${walks ? `011${e(12, 4096)}` : '000'}00`;
const enter = (id, xM, walks) => e(10, id) + e(1, 1) + u(2, 0) + body(xM, walks);
const changes = ({ enters = [], states = [], farther = [] }) =>
    toBytes(list(...enters) + list() + list(...states) + list(...farther));

function feed(client, frame, nowMs) {
    const pbf = new Pbf();
    pbf.writeRawMessage(writeFrame, frame);
    client.receive(pbf.finish(), nowMs);
    const events = [];
    for (let event; (event = client.pollEvent());) events.push(event);
    return events;
}

function sentBy(client) {
    const pbf = new Pbf(client.takeOutput());
    const messages = [];
    while (pbf.pos < pbf.length) messages.push(readClientMessage(pbf, pbf.readVarint() + pbf.pos));
    return messages;
}

const movesOf = (client) => sentBy(client).flatMap(({ intent }) => intent?.move ?? []);

/** At tick 100 and 0 ms. The other entity walks east from 20 m. */
function loggedIn(extra) {
    const client = new Client({ name: 'Ada', key: new Uint8Array(16) });
    const scene = { name: 'yard', width_m: 60, height_m: 40, own_id: OWN_ID };
    const entered = changes({ enters: [enter(OWN_ID, 10), enter(OTHER_ID, 20, true)] });
    feed(client, { tick: 100, welcome: WELCOME, scene, changes: entered, ack: START, ...extra }, 0);
    return client;
}

const near = (actual, expected, within = 0.005) =>
    assert.ok(Math.abs(actual - expected) <= within, `${actual} is not ${expected}`);
const ownX = (client, nowMs) => client.positionAt(client.own, nowMs).x;

test('a token is sent in place of a name, and nothing else before the welcome', () => {
    const client = new Client({ token: 'a.b.c' });
    client.update(60_000);
    assert.equal(client.cast(0), false);
    const [{ login }, ...rest] = sentBy(client);
    assert.deepEqual(
        [Buffer.from(login.token).toString(), login.name, rest],
        ['a.b.c', undefined, []],
    );
});

test('properties of every type are read, and forgotten outside their audience', () => {
    const client = loggedIn();
    const other = client.find(OTHER_ID);
    const rage = `0${u(2, NEAR)}0${list(`${e(1, 1)}1${u(64, 2n ** 64n - 2n ** 40n)}`)}`;
    const weight = `${e(1, 2)}0${u(32, 0x3fc00000)}`;
    const title = e(1, 0) + e(3, 2) + u(16, 0xc3bc);
    const far = `0${u(2, FAR)}0${list(weight, title, `${e(1, 0)}1`)}`;
    const poison = `1${list(e(1, 0) + e(4, 20))}`;
    const values = toBytes(list(`${e(2, 1)}${[rage, far, poison].join('1')}0`));
    const events = feed(client, { tick: 101, values }, 100);
    const held = () => WELCOME.properties.map(({ name }) => client.property(other, name));
    assert.deepEqual(held(), [undefined, -(2 ** 40), 1.5, 'ü', true]);
    assert.equal(events.filter(({ type }) => type === 'property').length, 4);
    assert.equal(client.property(client.own, 'gold'), 7);
    assert.equal(client.msUntil(client.statuses(other)[0].endTick, 100), 2000);

    feed(client, { tick: 102, changes: changes({ farther: [`${e(2, 1)}01000`] }) }, 200);
    assert.deepEqual(
        [held(), client.statuses(other)],
        [[undefined, undefined, 1.5, 'ü', true], []],
    );
    feed(client, { tick: 103, values: toBytes(list(`${e(2, 1)}0${u(2, FAR)}1${list()}0`)) }, 300);
    assert.deepEqual(held(), [undefined, undefined, 0, '', false]);
    assert.throws(() => feed(client, { tick: 104, values }, 400), /outside its audience/);
});

test('cooldowns run down on the clock, which a pong corrects', () => {
    const client = loggedIn({
        own_skills: { skill_ids: [1] },
        cooldowns: { skill_ids: [1], ticks_left: [30] },
    });
    assert.deepEqual(
        [client.skillIds, client.cooldownMs(1, 1000), client.cooldownMs(0, 0)],
        [[1], 2000, 0],
    );
    const { id } = sentBy(client).find(({ ping }) => ping).ping;
    feed(client, { pong: { id, tick: 100, since_tick_us: 80_000 } }, 80);
    assert.equal(client.rttMs, 80);
    near(client.serverTick(1000), 110.4);
    assert.equal(client.cooldownMs(1, 3000), 0);
});

test('a silent client pings well within the idle limit', () => {
    const client = loggedIn();
    for (let nowMs = 0; nowMs <= 5000; nowMs += 100) client.update(nowMs);
    client.takeOutput();
    client.update(30_000);
    assert.equal(sentBy(client).filter(({ ping }) => ping).length, 1);
});

test('others move smoothly through a correction, even one that comes late', () => {
    const client = loggedIn();
    const other = client.find(OTHER_ID);
    let last = 20;
    for (let nowMs = 0; nowMs <= 1200; nowMs += 10) {
        const stops = changes({ states: [e(2, 1) + body(22.5)] });
        if (nowMs === 680) feed(client, { tick: 105, changes: stops }, nowMs);
        const { x } = client.positionAt(other, nowMs);
        near(x, last, 0.2);
        last = x;
    }
    near(last, 22.5);
});

test('the player starts and stops with the input, and the moves say the same', () => {
    const client = loggedIn();
    client.steer(0, 0, 1000);
    near(ownX(client, 1016), 10.08);
    client.steer(undefined, 0, 1250);
    near(ownX(client, 1250), 11.25);
    near(ownX(client, 1600), 11.25);
    client.update(1900);
    const moves = movesOf(client).map((it) => [
        it.sequence,
        !!it.has_direction,
        it.has_throttle && it.throttle,
    ]);
    assert.deepEqual(moves, [
        [1, true, undefined],
        [2, true, undefined],
        [3, true, 128],
        [4, false, undefined],
    ]);

    feed(client, { tick: 119, ack: { ...START, sequence: 1, x: START.x + 512 } }, 1900);
    near(ownX(client, 1900), 11.25);
    assert.deepEqual([client.stats.acks, client.stats.mispredictions], [1, 0]);
});

test('half a throttle goes half as far', () => {
    const client = loggedIn();
    client.steer(0, 0, 0, 0.5);
    near(ownX(client, 200), 10.5);
});

test('the player slides along a wall', () => {
    const walls = { cell_m: 1, left: 11, top: 0, columns: 1, rows: 40, runs: [0, 1] };
    const client = loggedIn({ walls });
    client.steer(45, 45, 0);
    for (let nowMs = 0; nowMs < 1000; nowMs += 50) client.update(nowMs);
    const { x, y } = client.predictedPosition(1000);
    near(x, 11);
    near(y, 10 + 5 * Math.SQRT1_2);
});

test('a push is blended in, and a teleport is not', () => {
    const client = loggedIn();
    client.steer(undefined, 0, 0);
    feed(client, { tick: 101, ack: { ...START, x: 13 * 1024 } }, 100);
    near(ownX(client, 100), 10);
    near(ownX(client, 200), 13 - 3 / Math.E);
    near(ownX(client, 1000), 13);
    feed(client, { tick: 110, ack: { ...START, x: 40 * 1024 } }, 1000);
    near(ownX(client, 1000), 40);
    assert.equal(client.stats.mispredictions, 2);
});

test('moves stop while the server is silent, and none follows a walk to a point', () => {
    const silent = loggedIn();
    silent.steer(0, 0, 0);
    for (let nowMs = 0; nowMs < 20_000; nowMs += 100) silent.update(nowMs);
    assert.equal(movesOf(silent).length, 64);

    const client = loggedIn();
    client.steer(0, 0, 0);
    client.update(150);
    client.walkTo({ x: 1, y: 1 });
    client.update(450);
    const actions = sentBy(client).flatMap(({ intent }) => intent?.action ?? []);
    assert.deepEqual(actions, ['move', 'move', 'walk_to']);
});

test('a pasted tab or line break is sent, for the server to tidy', () => {
    assert.equal(loggedIn().say(Scope.SCOPE_NEAR, 'one\ttwo\r\n'), true);
});

test('a request carries each type, and what the server would hang up on is thrown instead', () => {
    const client = loggedIn();
    client.request('buy', 0, 1.5, false, '');
    const { request } = sentBy(client).at(-1).intent;
    assert.deepEqual(
        request.arguments.map(({ type }) => type),
        ['integer', 'number', 'flag', 'text'],
    );
    assert.throws(() => client.walkTo({ x: NaN, y: 0 }), /NaN is not finite/);
    assert.throws(() => client.steer(Infinity, 0, 0), /not finite/);
    assert.throws(() => client.say(Scope.SCOPE_NEAR, 'ü'.repeat(257)), /at most 512 bytes/);
    assert.throws(() => client.say(Scope.SCOPE_NEAR, 'a bell\u0007'), /no control character/);
    assert.throws(() => client.request('buy', {}), /an argument is/);
    assert.deepEqual(sentBy(client), []);
});

test('a stream that makes no sense is an error', () => {
    assert.throws(
        () => feed(new Client({ spectator: true }), { tick: 1 }, 0),
        /before the welcome/,
    );
    assert.throws(() => feed(loggedIn(), { tick: 100 }, 0), /tick 100 follows 100/);
    assert.throws(() => feed(loggedIn(), { tick: 101, changes: toBytes('010') }, 0), /cut short/);
    assert.throws(() => loggedIn().receive(Uint8Array.of(255, 255, 255, 127), 0), /over 16 MiB/);
});
