/** A skill's area, and the entities that skills make: projectiles, and areas that linger. */
import { isHarmful } from '../aim.js';
import { EntityKind, OUT_OF_VIEW, SkillInfoShape } from '../sightline/index.js';
import { Colour, levelColour } from './palette.js';

/** @import { Client, Entity, Point, SkillInfo } from '../sightline/index.js' */
/** @import { Camera } from './camera.js' */
/** @import { Pen } from './pen.js' */

const TRAIL_PIXELS = 16;
const FLICKER_MS = 160;

/**
 * An area does not say who cast it, but a skill that the player lacks is surely another's.
 * @param {Client} client
 * @param {SkillInfo} skill
 */
export function skillColour(client, skill) {
    if (!isHarmful(client, skill)) return skill.heal ? Colour.enter : levelColour(1);
    if (!client.skillIds.some((id) => client.welcome.skills[id] === skill)) return Colour.threat;
    return skill.status ? Colour.curse : Colour.harm;
}

/**
 * Begins the path of a circle, a sector or a line.
 * @param {Pen} pen
 * @param {SkillInfo} skill
 * @param {{ at: Point, facingDeg: number, pixelsPerM: number }} pose `at` is on the screen
 * @param {number} share of its full reach
 */
export function traceArea(pen, skill, { at, facingDeg, pixelsPerM }, share = 1) {
    const reach = share * skill.radius_m * pixelsPerM;
    const facing = (facingDeg / 180) * Math.PI;
    if (skill.shape === SkillInfoShape.SECTOR) {
        const half = (skill.angle_deg / 360) * Math.PI;
        pen.line(at).context.arc(at.x, at.y, reach, facing - half, facing + half);
    } else if (skill.shape === SkillInfoShape.LINE) {
        const half = (skill.width_m * pixelsPerM) / 2;
        /** @type {(along: number, across: number) => Point} */
        const corner = (along, across) => ({
            x: at.x + Math.cos(facing) * along - Math.sin(facing) * across,
            y: at.y + Math.sin(facing) * along + Math.cos(facing) * across,
        });
        pen.line(corner(0, -half), corner(reach, -half), corner(reach, half), corner(0, half));
    } else {
        pen.circle(at, reach);
    }
    pen.context.closePath();
    return pen;
}

/**
 * Others are shown a little in the past. A projectile is not, or it would vanish short of its mark.
 * @param {Client} client
 * @param {Entity} projectile
 * @param {number} nowMs
 */
export const projectileAt = (client, projectile, nowMs) =>
    client.positionAt(projectile, nowMs + 1000 / client.welcome.tick_hz);

/**
 * @param {Pen} pen
 * @param {Camera} camera
 * @param {Client} client
 * @param {Entity} entity
 * @param {number} nowMs
 */
export function drawSkillEntity(pen, camera, client, entity, nowMs) {
    // Its look is its skill's id, which the far level is not sent.
    const skill = entity.level === 3 ? undefined : client.welcome.skills[entity.look];
    const isPlain = !skill || entity.level === OUT_OF_VIEW;
    const colour = isPlain ? levelColour(entity.level) : skillColour(client, skill);
    const facingDeg = client.facingDeg(entity);
    if (entity.kind === EntityKind.KIND_PROJECTILE) {
        const at = camera.toScreen(projectileAt(client, entity, nowMs));
        const facing = (facingDeg / 180) * Math.PI;
        const tail = {
            x: at.x - Math.cos(facing) * TRAIL_PIXELS,
            y: at.y - Math.sin(facing) * TRAIL_PIXELS,
        };
        pen.line(tail, at).stroke(colour, 0.5, 3);
        pen.circle(at, 3.5).fill(colour);
        return;
    }
    const at = camera.toScreen(client.positionAt(entity, nowMs));
    if (skill) traceArea(pen, skill, { at, facingDeg, pixelsPerM: camera.pixelsPerM });
    else pen.circle(at, 4);
    pen.fill(colour, 0.28 + 0.07 * Math.sin(nowMs / FLICKER_MS + entity.id)).stroke(colour);
}
