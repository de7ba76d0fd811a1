// The JavaScript client on the recorded streams that the C and C# ones read too. A transcript holds
// inputs, and after each the lines that must follow from it.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { test } from 'node:test';

import { Feature } from '../../clients/js/src/generated/protocol.js';
import { Client } from '../../clients/js/src/index.js';
import { sourcePath } from './rig.mjs';

const FOLDER = sourcePath('tests/clients/transcripts');
/** So long that every blend has faded. */
const MS_PER_LINE = 10_000;

const healthFields = (it) => [it.subject_id, it.source_id, it.amount, it.hp_left];
const MESSAGE_FIELDS = {
    cast: (it) => [it.caster_id, it.skill_id, it.target_id],
    damage: healthFields,
    heal: healthFields,
    displace: (it) => [it.subject_id, it.cause],
    death: (it) => [it.subject_id, it.killer_id],
    chat: (it) => [it.speaker_id, it.scope, it.speaker_name, it.text],
    call: (it) => [it.caller_id, it.name, it.payload?.length ?? 0],
    refusal: (it) => [it.cause, it.action, it.skill_id],
    social: (it) => [it.event, it.group, it.player_name],
};

function* receive(client, bytes, nowMs) {
    client.receive(bytes, nowMs);
    for (let event; (event = client.pollEvent());) {
        const kind = event.message?.body;
        if (kind) yield [kind, ...MESSAGE_FIELDS[kind](event.message[kind])].join(' ');
    }
}

function valueText(value) {
    if (typeof value === 'string') return value;
    const bytes = Buffer.alloc(8);
    bytes.writeDoubleBE(Number(value));
    return bytes.toString('hex');
}

function* describeEntity(client, entity) {
    const { id, kind, level, look, name, hp, maxHp } = entity;
    const { x, y } = client.positionAtTick(entity, client.tick);
    const fields = [
        id,
        kind,
        level,
        ...[x, y].map((m) => Math.round(m / client.welcome.quantum_m)),
    ];
    if (level <= 2) fields.push(look, `"${name}"`);
    if (level === 1) fields.push(hp, maxHp);
    yield `entity ${fields.join(' ')}`;
    for (const info of client.welcome.properties) {
        const value = client.property(entity, info.name);
        if (value !== undefined) yield `  value ${info.name} ${valueText(value)}`;
    }
    for (const { info, endTick } of client.statuses(entity))
        yield `  status ${info.name} ${Number.isFinite(endTick) ? endTick : 0}`;
}

function* describeState(client, nowMs) {
    const { features } = client.welcome;
    yield `tick ${client.tick} digests ${client.stats.digestsChecked}`;
    for (const entity of client.entities) yield* describeEntity(client, entity);
    if (features & Feature.FEATURE_SKILLS)
        for (const id of client.skillIds) yield `skill ${id} ${client.readyTick(id)}`;
    if (features & Feature.FEATURE_PREDICTION) {
        const { x, y } = client.predictedPosition(nowMs);
        yield `predicted ${Math.round(x * 1024)} ${Math.round(y * 1024)}`;
    }
}

function* replay(lines) {
    let client;
    let nowMs = 0;
    for (const line of lines.filter((each) => /^(#|new$|< |file |move |\?$)/.test(each))) {
        const [word, ...rest] = line.split(' ');
        nowMs += MS_PER_LINE;
        yield line;
        if (word === 'new') client = new Client({ spectator: true });
        if (word === '<') yield* receive(client, Buffer.from(rest.join(''), 'hex'), nowMs);
        if (word === 'file')
            yield* receive(client, readFileSync(sourcePath(`tests/${rest}`)), nowMs);
        if (word === 'move') assert.ok(client.move(...rest.map(Number)));
        if (word === '?') yield* describeState(client, nowMs);
    }
}

for (const name of readdirSync(FOLDER)) {
    test(`${name} reads as it did for the other clients`, () => {
        const lines = readFileSync(`${FOLDER}/${name}`, 'utf8').split('\n').filter(Boolean);
        assert.deepEqual([...replay(lines)], lines);
    });
}
