// Logs in by TCP, steers about, casts, and prints what it saw as a line of JSON.
import { createHash } from 'node:crypto';

import { Connection, Reason } from 'sightline-client';
import { tcpTransport } from 'sightline-client/node';

const TURN_MS = 500;
const TURN_DEG = 137;

const [address, name, seconds] = process.argv.slice(2);
if (!/:\d+$/.test(address ?? '') || !name || !(Number(seconds) > 0)) {
    console.error('usage: node bot.js HOST:PORT NAME SECONDS');
    process.exit(2);
}

// A real client makes up a random key, and keeps it. Anyone could work this one out.
const key = createHash('sha256').update(name).digest();
const options = { transport: tcpTransport, reconnect: false };
const connection = new Connection(address, { name, key }, options);
const seenIds = new Set();
let casts = 0;
let movedM = 0;

connection.on('enter', ({ entity }) => seenIds.add(entity.id));
connection.on('message', ({ message }, client) => {
    if (message.cast?.caster_id === client.scene.own_id) casts++;
});
connection.on('end', ({ bye }, client) => {
    console.error(`the connection ended: ${bye.detail || 'closed by the server'}`);
    finish(client, bye.reason === Reason.REASON_MALFORMED ? 1 : 0, 1);
});
connection.on('welcome', (_, client) => {
    let turns = 0;
    let last = client.predictedPosition(performance.now());
    const act = () => {
        const nowMs = performance.now();
        const position = client.predictedPosition(nowMs);
        if (last && position) movedM += Math.hypot(position.x - last.x, position.y - last.y);
        last = position;
        client.steer(turns * TURN_DEG, turns * TURN_DEG, nowMs);
        if (turns++ % 2) castSomething(client, nowMs);
    };
    act();
    setInterval(act, TURN_MS);
    setTimeout(() => finish(client, 0, 0), 1000 * Number(seconds));
});

/**
 * Any skill that is ready and needs no target.
 * @param {import('sightline-client').Client} client
 * @param {number} nowMs
 */
function castSomething(client, nowMs) {
    const skillId = client.skillIds.find(
        (id) => !client.welcome.skills[id].range_m && client.cooldownMs(id, nowMs) === 0,
    );
    if (skillId !== undefined) client.cast(skillId);
}

/**
 * @param {import('sightline-client').Client} client
 * @param {number} violations
 * @param {number} exitCode
 */
function finish(client, violations, exitCode) {
    const { own, stats } = client;
    const report = {
        entities_seen: seenIds.size,
        digests_checked: stats.digestsChecked,
        violations,
        acks: stats.acks,
        mispredictions: stats.mispredictions,
        moved_m: movedM,
        casts,
        mana: (own && client.property(own, 'mana')) ?? null,
        rtt_ms: client.rttMs ?? null,
    };
    connection.close();
    process.stdout.write(`${JSON.stringify(report)}\n`, () => process.exit(exitCode));
}
