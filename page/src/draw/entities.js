/** Entities: a shape for the kind, a colour for the level, and what that level lets us know. */
import { OUT_OF_VIEW } from '../client/mirror.js';
import { EntityKind } from '../generated/protocol.js';
import { LABEL_HEIGHT, labelImage } from './labels.js';
import { Colour, levelColour } from './palette.js';

/** @import { Entity, Mirror } from '../client/mirror.js' */
/** @import { Point } from '../generated/protocol.js' */
/** @import { Sprite } from './animator.js' */
/** @import { Pen } from './pen.js' */

/** Beyond this many, those out of view are plain squares, which cost far less to draw. */
const MAX_SHAPED = 500;
const LEAST_PIXELS_PER_M_FOR_DETAIL = 2;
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
    const [x, y] = [at.x - BAR_WIDTH / 2, at.y + radius + 4];
    const share = entity.hp / entity.maxHp;
    pen.rectangles(Colour.backdrop)(x, y, BAR_WIDTH, 2);
    pen.rectangles(share < 1 ? Colour.harm : levelColour(1), 0.9)(x, y, BAR_WIDTH * share, 2);
}

/**
 * Nearer levels first, leaving out any name that would cover another, or the viewer.
 * @param {Pen} pen
 * @param {Sprite[]} sprites
 * @param {number} radius
 * @param {Entity | undefined} viewer
 */
function drawNames(pen, sprites, radius, viewer) {
    const rank = (/** @type {Sprite} */ { entity }) => (entity === viewer ? 0 : entity.level);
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
 * @param {number} facingRadians
 */
function drawViewer(pen, at, radius, facingRadians) {
    /** @type {(turn: number, reach: number) => Point} */
    const around = (turn, reach) => ({
        x: at.x + Math.cos(facingRadians + turn) * reach,
        y: at.y + Math.sin(facingRadians + turn) * reach,
    });
    pen.line(around(-0.7, radius + 2), around(0, radius + 8), around(0.7, radius + 2)).fill(
        Colour.text,
    );
    pen.circle(at, radius + 2)
        .fill(Colour.text)
        .stroke(Colour.backdrop);
}

/**
 * @param {Pen} pen
 * @param {Mirror} mirror
 * @param {Sprite[]} sprites
 * @param {number} pixelsPerM
 */
export function drawEntities(pen, mirror, sprites, pixelsPerM) {
    const radius = spriteRadius(pixelsPerM);
    const showsDetail = pixelsPerM >= LEAST_PIXELS_PER_M_FOR_DETAIL;
    const { viewer } = mirror;
    const observerIds = new Set(mirror.view.observer_ids);
    const seen = sprites.filter(({ entity }) => entity.level < OUT_OF_VIEW);
    const unseen = sprites.filter(({ entity }) => entity.level === OUT_OF_VIEW);

    drawUnseen(pen, unseen, radius);
    for (const sprite of seen) {
        const { level, hp } = sprite.entity;
        const isDead = level === 1 && hp === 0;
        outline(pen, sprite, radius).fill(levelColour(level), isDead ? 0.3 : 1);
        if (level === 1 && !isDead && showsDetail) drawHealth(pen, sprite, radius);
    }
    for (const { entity, at } of sprites) {
        if (observerIds.has(entity.id)) pen.circle(at, 1.3 * radius + 1).stroke(Colour.text, 0.55);
    }
    const own = seen.find(({ entity }) => entity === viewer);
    if (showsDetail) drawNames(pen, seen, radius, viewer);
    if (own) drawViewer(pen, own.at, radius, mirror.facingRadiansOf(own.entity));
}
