// The JavaScript client's movement model, step and decoder, against the vectors that the C ones pass.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';

import { Mirror } from '../../clients/js/src/mirror.js';
import { fingerprint, positionAt, sine } from '../../clients/js/src/motion.js';
import { Ground } from '../../clients/js/src/step.js';
import { FrameReader } from '../../clients/js/src/wire.js';
import { sourcePath } from './rig.mjs';

const read = (name) => readFileSync(sourcePath(`tests/sync/${name}`));
const { sines, positions, streams } = JSON.parse(read('movement_vectors.json'));
const framesOf = (stream) => new FrameReader().read(read(stream.file));

function replay(frames) {
    const mirror = new Mirror(frames[0].welcome);
    for (const frame of frames) mirror.apply(frame);
    return mirror;
}

test('sines are exact', () => {
    assert.ok(sines.length);
    for (const vector of sines) assert.equal(sine(vector.heading), vector.sine);
});

test('positions and fingerprints are exact', () => {
    assert.ok(positions.length);
    for (const vector of positions) {
        assert.deepEqual(positionAt(vector, vector.tick), vector.at);
        assert.equal(fingerprint(vector), vector.fingerprint);
    }
});

test('steps among walls are exact', () => {
    const scenes = JSON.parse(readFileSync(sourcePath('tests/proto/step_vectors.json')));
    assert.ok(scenes.some(({ walls }) => walls));
    for (const scene of scenes) {
        const ground = new Ground(scene, scene.walls);
        for (const { from, direction, throttle, stride, to } of scene.steps)
            assert.deepEqual(ground.step(from, direction, throttle, stride), to);
    }
});

for (const stream of streams) {
    test(`${stream.file} ends with the recorded table`, () => {
        const mirror = replay(framesOf(stream));
        assert.equal(mirror.table.length, stream.entities.length);
        for (const [place, expected] of stream.entities.entries()) {
            const [x, y] = mirror.baselineAt(mirror.table[place].baseline, stream.tick);
            const held = { ...mirror.table[place], x, y };
            assert.deepEqual(held, { ...held, ...expected });
        }
    });
}

test('a stream may be split anywhere', () => {
    const reader = new FrameReader();
    const frames = [...read(streams[0].file)].flatMap((byte) => reader.read(Uint8Array.of(byte)));
    assert.deepEqual(frames, framesOf(streams[0]));
});

test('a wrong digest is noticed', () => {
    const frames = framesOf(streams[0]);
    frames.findLast((frame) => frame.has_digest).digest++;
    assert.throws(() => replay(frames), /the digest differs/);
});
