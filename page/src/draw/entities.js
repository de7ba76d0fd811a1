/** Entities: a shape for the kind, a colour for the level, and what that level lets us know. */
import { EntityKind, OUT_OF_VIEW, StatusInfoSide } from '../sightline/index.js';
import { LABEL_HEIGHT, labelImage } from './labels.js';
import { Colour, levelColour } from './palette.js';

/** @import { Client, Entity, Point, Status } from '../sightline/index.js' */
/** @import { Pen } from './pen.js' */

/** @typedef {{ entity: Entity, at: Point }} Sprite `at` is on the screen */

/** Beyond this many, those out of view are plain squares, which cost far less to draw. */
const MAX_SHAPED = 500;
/** Names and health bars are drawn while the nearest ring has this radius. */
const LEAST_RING_PIXELS_FOR_DETAIL = 40;
const FADED_OPACITY = 0.35;
const MAX_STATUS_RINGS = 3;
const STUN_RADIAN_MS = 150;
const MAX_NAMES = 40;
const BAR_WIDTH = 16;

/** @param {number} pixelsPerM */
export const spriteRadius = (pixelsPerM) => Math.min(Math.max(1.3 + 0.75 * pixelsPerM, 2), 9);

/**
 * @param {Pen} pen
 * @param {Sprite} sprite
 * @param {number} radius
 */
function outline(pen, { entity, at }, radius) {
    if (entity.kind === EntityKind.KIND_PLAYER) return pen.circle(at, radius);
    const isMonster = entity.kind === EntityKind.KIND_MONSTER;
    const [a, b] = isMonster ? [1.2 * radius, 0] : [0.9 * radius, 0.9 * radius];
    const corners = [
        [a, b],
        [-b, a],
        [-a, -b],
        [b, -a],
    ];
    return pen.line(...corners.map(([x, y]) => ({ x: at.x + x, y: at.y + y })));
}

/**
 * @param {Pen} pen
 * @param {Sprite[]} sprites
 * @param {number} radius
 */
function drawUnseen(pen, sprites, radius) {
    const colour = levelColour(OUT_OF_VIEW);
    if (sprites.length <= MAX_SHAPED) {
        for (const sprite of sprites) outline(pen, sprite, 0.8 * radius).fill(colour);
        return;
    }
    const fill = pen.rectangles(colour);
    const side = 1.2 * radius;
    for (const { at } of sprites) fill(at.x - side / 2, at.y - side / 2, side, side);
}

/**
 * @param {Pen} pen
 * @param {Sprite} sprite
 * @param {number} radius
 */
function drawHealth(pen, { entity, at }, radius) {
    const [x, y] = [at.x - BAR_WIDTH / 2, at.y + radius + 4].map(Math.round);
    const share = entity.hp / entity.maxHp;
    pen.rectangles(Colour.backdrop)(x, y, BAR_WIDTH, 2);
    pen.rectangles(share < 1 ? Colour.harm : levelColour(1))(x, y, BAR_WIDTH * share, 2);
}

/**
 * A ring for each status, and circling dots for a stun. Stealth only fades its bearer.
 * @param {Pen} pen
 * @param {Point} at
 * @param {number} radius
 * @param {readonly Status[]} statuses
 * @param {number} nowMs
 */
function drawStatuses(pen, at, radius, statuses, nowMs) {
    const ringed = statuses.filter(({ info }) => !info.stealth).slice(0, MAX_STATUS_RINGS);
    for (const [place, { info }] of ringed.entries()) {
        const reach = radius + 4 + 3 * place;
        if (!info.stun) {
            const colour = info.side === StatusInfoSide.FOES ? Colour.curse : Colour.enter;
            pen.circle(at, reach).stroke(colour, 1, 2);
            continue;
        }
        for (const third of [0, 1, 2]) {
            const angle = nowMs / STUN_RADIAN_MS + (third * 2 * Math.PI) / 3;
            const dot = { x: at.x + Math.cos(angle) * reach, y: at.y + Math.sin(angle) * reach };
            pen.circle(dot, 2).fill(Colour.curse);
        }
    }
}

/**
 * NPCs first and then nearer levels, leaving out any name that would cover another, or the viewer.
 * @param {Pen} pen
 * @param {Sprite[]} sprites
 * @param {number} radius
 * @param {Entity | undefined} viewer
 */
function drawNames(pen, sprites, radius, viewer) {
    const rank = (/** @type {Sprite} */ { entity }) =>
        entity === viewer ? -1 : entity.kind === EntityKind.KIND_NPC ? 0 : entity.level;
    const named = sprites
        .filter(({ entity }) => entity.level <= 2)
        .sort((a, b) => rank(a) - rank(b));
    /** @type {{ x: number, y: number, half: number }[]} */
    const taken = [];
    for (const { entity, at } of named.slice(0, MAX_NAMES)) {
        const colour = entity === viewer ? Colour.text : levelColour(entity.level);
        const half = labelImage(entity.name, colour).width / devicePixelRatio / 2;
        const box = { x: at.x, y: at.y - radius - (entity === viewer ? 14 : 10), half };
        const covers = (/** @type {typeof box} */ other) =>
            Math.abs(other.x - box.x) < other.half + half &&
            Math.abs(other.y - box.y) < LABEL_HEIGHT;
        if (taken.some(covers)) continue;
        taken.push(box);
        if (entity === viewer) taken.push({ ...at, half: 2 * radius });
        pen.label(entity.name, box, colour);
    }
}

/**
 * @param {Pen} pen
 * @param {Point} at
 * @param {number} radius
 * @param {number} facingDeg
 * @param {number} opacity
 */
function drawViewer(pen, at, radius, facingDeg, opacity) {
    const facingRadians = (facingDeg / 180) * Math.PI;
    /** @type {(turn: number, reach: number) => Point} */
    const around = (turn, reach) => ({
        x: at.x + Math.cos(facingRadians + turn) * reach,
        y: at.y + Math.sin(facingRadians + turn) * reach,
    });
    pen.line(around(-0.7, radius + 2), around(0, radius + 8), around(0.7, radius + 2)).fill(
        Colour.text,
        opacity,
    );
    pen.circle(at, radius + 2)
        .fill(Colour.text, opacity)
        .stroke(Colour.backdrop);
}

/**
 * @param {Client} client
 * @param {Entity} entity
 */
function opacityOf(client, entity) {
    const isDead = entity.level === 1 && entity.hp === 0;
    const isHidden = client.statuses(entity).some(({ info }) => info.stealth);
    return isDead || isHidden ? FADED_OPACITY : 1;
}

/**
 * @param {Pen} pen
 * @param {Client} client
 * @param {Sprite[]} sprites
 * @param {number} pixelsPerM
 * @param {number} nowMs
 */
export function drawEntities(pen, client, sprites, pixelsPerM, nowMs) {
    const radius = spriteRadius(pixelsPerM);
    const { entity_id, radii_m, observer_ids } = client.view;
    const showsDetail = radii_m[0] * pixelsPerM >= LEAST_RING_PIXELS_FOR_DETAIL;
    const viewer = client.find(entity_id);
    const observerIds = new Set(observer_ids);
    const seen = sprites.filter(({ entity }) => entity.level < OUT_OF_VIEW);
    const unseen = sprites.filter(({ entity }) => entity.level === OUT_OF_VIEW);

    drawUnseen(pen, unseen, radius);
    for (const sprite of seen) {
        const { entity, at } = sprite;
        if (entity !== viewer)
            outline(pen, sprite, radius).fill(levelColour(entity.level), opacityOf(client, entity));
        if (entity.level === 1 && entity.hp > 0 && showsDetail) drawHealth(pen, sprite, radius);
        drawStatuses(pen, at, radius, client.statuses(entity), nowMs);
    }
    for (const { entity, at } of sprites) {
        if (observerIds.has(entity.id)) pen.circle(at, 1.3 * radius + 1).stroke(Colour.text, 0.55);
    }
    if (showsDetail) drawNames(pen, seen, radius, viewer);
    const own = seen.find(({ entity }) => entity === viewer);
    if (own)
        drawViewer(
            pen,
            own.at,
            radius,
            client.facingDeg(own.entity),
            opacityOf(client, own.entity),
        );
}
