// The JavaScript client's mirror against the server's own truth, every few ticks, in every sync mode.
import assert from 'node:assert/strict';
import { test } from 'node:test';

import { OUT_OF_VIEW } from '../../clients/js/src/mirror.js';
import { startServer, withCleanUp } from './rig.mjs';
import { logIn, readEverything } from './socket_client.mjs';

const PLAYER_COUNT = 8;
const TICKS = 120;
const TICKS_BETWEEN_AUDITS = 10;
const NOVA = 2;

/** Players gather in the town's middle and scatter, each in one of the ways that there are to move. */
function intentOf(number, tick) {
    if (tick % 40 === 20 + number) return { cast: { skill_id: NOVA } };
    if (number % 2) return { walk_deg: (number * 50 + tick * (number - 4)) % 360 };
    if (tick % 30 === 25) return { stop: {} };
    return tick % 30 ? undefined : { walk_to: { x: 120 + ((number * 37 + tick) % 160), y: 200 } };
}

function audit(mirror, viewer, truthById, tick) {
    const inView = mirror.table.filter(({ level }) => level !== OUT_OF_VIEW);
    const levelsById = (list) => Object.fromEntries(list.map(({ id, level }) => [id, level]));
    assert.deepEqual(
        levelsById(inView),
        levelsById([{ ...viewer, level: 1 }, ...viewer.interests]),
    );
    for (const entity of mirror.table) {
        const { position, kind, name, hp } = truthById.get(entity.id);
        const held = mirror.positionOf(entity, tick);
        const errorM = Math.hypot(held.x - position.x, held.y - position.y);
        const toleranceM = mirror.welcome.tolerances_m[Math.min(entity.level, 3) - 1];
        assert.ok(errorM <= toleranceM + 1e-3, `entity ${entity.id} is ${errorM} m off`);
        assert.equal(entity.kind, kind);
        if (entity.level <= 2) assert.equal(entity.name, name);
        if (entity.level === 1) assert.equal(entity.hp, hp);
    }
}

async function auditAll(server, clients) {
    await readEverything(server, clients);
    const { tick, entities } = (await server.ask({ truth: { with_interests: true } })).truth;
    const truthById = new Map(entities.map((entity) => [entity.id, entity]));
    for (const { mirror } of clients) {
        assert.equal(mirror.behind, false);
        // Only a frame brings a batched client's farther levels up to date.
        if (mirror.welcome.batch_ticks && mirror.tick < tick) continue;
        audit(mirror, truthById.get(mirror.view.entity_id), truthById, tick);
    }
}

for (const mode of ['broadcast', 'aoi', 'delta', 'levels', 'predict', 'batched']) {
    test(
        `players and a spectator hold the truth in ${mode}`,
        withCleanUp(async (later) => {
            const server = await startServer(later, ['--lock-step', '--sync', mode]);
            const spectator = await logIn(later, server);
            const players = [];
            while (players.length < PLAYER_COUNT)
                players.push(await logIn(later, server, `spieler-ü${players.length}`));
            spectator.send({ watch: { focus_id: players[0].mirror.scene.own_id } });
            await server.stepUntil(() => spectator.mirror.view.entity_id);

            for (let tick = 1; tick <= TICKS; tick++) {
                for (const [number, player] of players.entries()) {
                    const intent = intentOf(number, tick);
                    if (intent) player.send({ intent });
                }
                await server.step();
                if (tick % TICKS_BETWEEN_AUDITS === 0)
                    await auditAll(server, [...players, spectator]);
            }
            assert.ok(
                players.every((each) => each.digestCount > 1 && each.mirror.table.length > 1),
            );
            const { scene_entities } = await server.counters();
            assert.equal(spectator.mirror.table.length, scene_entities.town);
        }),
    );
}
