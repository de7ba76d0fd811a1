/** A button for each skill, and where a cast is aimed. */
import { enumWords } from '../client/wire.js';
import { EntityKind, SkillInfoShape } from '../generated/protocol.js';
import { element, make } from './dom.js';

/** @import { Entity, Mirror } from '../client/mirror.js' */
/** @import { CastIntent, Point, SkillInfo } from '../generated/protocol.js' */

const KEYED_SKILLS = 9;
/** The caster may have walked on by the time that its cast arrives. */
const RANGE_SHARE = 0.92;

/** @param {SkillInfo} skill */
function describe(skill) {
    const facts = [
        enumWords(SkillInfoShape, skill.shape),
        skill.range_m && `range ${+skill.range_m.toFixed(1)} m`,
        skill.radius_m && `radius ${+skill.radius_m.toFixed(1)} m`,
        skill.damage && `${skill.damage} damage`,
        skill.heal && `heals ${skill.heal}`,
        skill.cooldown_ms && `every ${skill.cooldown_ms / 1000} s`,
    ];
    return facts.filter(Boolean).join(', ');
}

/**
 * @param {SkillInfo[]} skills
 * @param {(skillId: number) => void} cast
 */
export function showSkills(skills, cast) {
    const buttons = skills.map((skill, id) => {
        const key = id < KEYED_SKILLS ? [make('kbd', '', String(id + 1))] : [];
        const button = make('button', '', ...key, skill.name);
        button.title = describe(skill);
        button.onclick = () => {
            button.blur();
            cast(id);
        };
        return button;
    });
    element('skills', HTMLElement).replaceChildren(...buttons);
}

/**
 * @param {number} skillId
 * @param {number} cooldownMs
 */
export function showCooldown(skillId, cooldownMs) {
    const button = element('skills', HTMLElement).children[skillId];
    button?.animate({ backgroundSize: ['100%', '0%'] }, cooldownMs);
}

/** @type {(from: Point, to: Point) => number} */
const distance = (from, to) => Math.hypot(to.x - from.x, to.y - from.y);

/**
 * @param {Mirror} mirror
 * @param {Point} own
 * @param {number} reachM
 */
function nearestMonster(mirror, own, reachM) {
    const awayM = (/** @type {Entity} */ entity) =>
        distance(own, mirror.positionOf(entity, mirror.tick));
    return mirror.table
        .filter(
            (each) => each.kind === EntityKind.KIND_MONSTER && each.hp > 0 && awayM(each) <= reachM,
        )
        .sort((a, b) => awayM(a) - awayM(b))[0];
}

/**
 * A single skill goes to the target, or else a harmful one to the nearest monster. An area goes
 * toward the pointer, or else toward those same.
 * @param {Mirror} mirror
 * @param {number} skillId
 * @param {{ pointer?: Point, target?: Entity }} hints
 * @returns {CastIntent}
 */
export function aimCast(mirror, skillId, { pointer, target }) {
    const skill = mirror.welcome.skills[skillId];
    const unaimed = { skill_id: skillId };
    const isSector = skill.shape === SkillInfoShape.SECTOR;
    if (!mirror.viewer || (!skill.range_m && !isSector)) return unaimed;

    const own = mirror.positionOf(mirror.viewer, mirror.tick);
    const foe = target ?? nearestMonster(mirror, own, skill.range_m + skill.radius_m);
    if (skill.shape === SkillInfoShape.SINGLE) {
        const friend = target?.kind === EntityKind.KIND_PLAYER ? target : undefined;
        return { ...unaimed, target_id: (skill.heal ? friend : foe)?.id };
    }
    const point = pointer ?? (foe && mirror.positionOf(foe, mirror.tick));
    if (!point) return unaimed;
    const share = isSector ? 1 : Math.min(1, (RANGE_SHARE * skill.range_m) / distance(own, point));
    return {
        ...unaimed,
        point: { x: own.x + (point.x - own.x) * share, y: own.y + (point.y - own.y) * share },
    };
}
