// What a Connection does when its session ends, with each answer of the server played by hand.
import assert from 'node:assert/strict';
import { test } from 'node:test';

import Pbf from '../../clients/js/src/generated/pbf.js';
import { readClientMessage, writeFrame } from '../../clients/js/src/generated/protocol.js';
import { Connection, Reason } from '../../clients/js/src/index.js';

const WELCOME = { tick: 1, welcome: { tick_hz: 10 } };
const REDIRECT = {
    bye: {
        reason: Reason.REASON_REDIRECT,
        redirect: { game_address: 'b:7777', web_address: 'b:7780', ticket: Uint8Array.of(7) },
    },
};

function open(t, home, otherNodes) {
    t.mock.timers.enable();
    const tries = [];
    const transport = (address, handlers) => {
        const sent = [];
        tries.push({ address, handlers, sent });
        return { send: (bytes) => sent.push(bytes), close() {} };
    };
    const connection = new Connection(home, () => ({ token: `try ${tries.length}` }), {
        transport,
        otherNodes,
    });
    const types = [];
    connection.onAny(({ type }) => type === 'frame' || types.push(type));
    return {
        connection,
        types,
        addresses: () => tries.map(({ address }) => address),
        drop: () => tries.at(-1).handlers.onClose(''),
        login() {
            tries.at(-1).handlers.onOpen();
            const pbf = new Pbf(tries.at(-1).sent[0]);
            const { token, ticket } = readClientMessage(pbf, pbf.readVarint() + pbf.pos).login;
            return [Buffer.from(token).toString(), ticket?.[0]];
        },
        answer(frame) {
            const pbf = new Pbf();
            pbf.writeRawMessage(writeFrame, frame);
            tries.at(-1).handlers.onBytes(pbf.finish());
        },
    };
}

for (const [home, next] of [
    ['a:7777', 'b:7777'],
    ['wss://a/game/ws', 'wss://b:7780/ws'],
]) {
    test(`from ${home}, a redirect is followed with its ticket, and a loss leads home`, (t) => {
        const { connection, types, addresses, answer, drop, login } = open(t, home);
        answer(WELCOME);
        const first = connection.client;
        answer(REDIRECT);
        assert.deepEqual(login(), ['try 1', 7]);
        answer(WELCOME);
        assert.notEqual(connection.client, first);
        drop();
        t.mock.timers.tick(500);
        assert.deepEqual(login(), ['try 2', undefined]);
        assert.deepEqual(addresses(), [home, next, home]);
        assert.deepEqual(types, ['welcome', 'redirect', 'welcome', 'end']);
    });
}

test('a refused ticket or a dead node leads home at once, but not for ever', (t) => {
    const { types, addresses, answer, drop, login } = open(t, 'a:7777');
    answer(REDIRECT);
    answer({ bye: { reason: Reason.REASON_BAD_TICKET } });
    assert.deepEqual(login(), ['try 2', undefined]);
    for (let i = 0; i < 3; i++) {
        answer(REDIRECT);
        drop();
    }
    answer(REDIRECT);
    assert.deepEqual(addresses().slice(0, 5), ['a:7777', 'b:7777', 'a:7777', 'b:7777', 'a:7777']);
    assert.deepEqual(types, [...Array(8).fill('redirect'), 'end']);
});

test('other nodes are tried in turn while none answers, and one that does is kept', (t) => {
    const { addresses, answer, drop } = open(t, 'a:1', () => ['b:1', 'a:1', 'c:1']);
    for (const answers of [true, false, false, true, false]) {
        if (answers) answer(WELCOME);
        drop();
        t.mock.timers.tick(5000);
    }
    assert.deepEqual(addresses(), ['a:1', 'a:1', 'b:1', 'c:1', 'c:1', 'a:1']);
});

test('a ban is final, and so is close()', (t) => {
    const { connection, addresses, answer, drop } = open(t, 'a:7777');
    drop();
    t.mock.timers.tick(500);
    answer({ bye: { reason: Reason.REASON_BANNED } });
    t.mock.timers.tick(60_000);
    assert.equal(addresses().length, 2);

    connection.moveTo('a:7777');
    drop();
    connection.close();
    t.mock.timers.tick(60_000);
    assert.equal(addresses().length, 3);
});
