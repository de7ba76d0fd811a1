/** Where a cast is aimed. */
import { EntityKind, SkillInfoShape, StatusInfoSide } from './sightline/index.js';

/** @import { Client, Entity, Point, SkillInfo } from './sightline/index.js' */

/** The caster may have walked on by the time that its cast arrives. */
const RANGE_SHARE = 0.92;

/** @type {(from: Point, to: Point) => number} */
export const distance = (from, to) => Math.hypot(to.x - from.x, to.y - from.y);

/** @type {(from: Point, to: Point) => number} */
export const headingDeg = (from, to) => (Math.atan2(to.y - from.y, to.x - from.x) / Math.PI) * 180;

/**
 * @param {Client} client
 * @param {SkillInfo} skill
 */
export function isHarmful({ welcome }, { damage, heal, status, range_m }) {
    const given = welcome.statuses.find(({ name }) => name === status);
    return damage > 0 || (given ? given.side === StatusInfoSide.FOES : !heal && range_m > 0);
}

/**
 * @param {Client} client
 * @param {(entity: Entity) => number} awayM
 * @param {number} reachM
 */
function nearestMonster({ entities }, awayM, reachM) {
    return entities
        .filter(
            (each) => each.kind === EntityKind.KIND_MONSTER && each.hp > 0 && awayM(each) <= reachM,
        )
        .sort((a, b) => awayM(a) - awayM(b))[0];
}

/**
 * A single skill goes to the target, or else a harmful one to the nearest monster. An area goes
 * toward the pointer, or else toward those same.
 * @param {Client} client
 * @param {SkillInfo} skill
 * @param {{ pointer?: Point, target?: Entity }} hints
 * @returns {Entity | Point | undefined}
 */
export function aimCast(client, skill, { pointer, target }) {
    const startsAtCaster = [SkillInfoShape.SECTOR, SkillInfoShape.LINE].includes(skill.shape);
    if (!client.own || (!skill.range_m && !startsAtCaster)) return undefined;

    const placeOf = (/** @type {Entity} */ entity) => client.positionAt(entity, performance.now());
    const own = placeOf(client.own);
    const reachM = skill.range_m + skill.radius_m;
    const foe = target ?? nearestMonster(client, (each) => distance(own, placeOf(each)), reachM);
    if (skill.shape === SkillInfoShape.SINGLE) {
        if (isHarmful(client, skill)) return foe;
        return target?.kind === EntityKind.KIND_PLAYER ? target : undefined;
    }
    const point = pointer ?? (foe && placeOf(foe));
    if (!point || startsAtCaster) return point;
    const share = Math.min(1, (RANGE_SHARE * skill.range_m) / distance(own, point));
    return { x: own.x + (point.x - own.x) * share, y: own.y + (point.y - own.y) * share };
}
