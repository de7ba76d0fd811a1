/** Where to draw each entity between ticks, on a clock that keeps in step with the server's. */

/** @import { Entity, Mirror } from '../client/mirror.js' */
/** @import { Point } from '../generated/protocol.js' */
/** @import { Camera } from './camera.js' */

/**
 * @typedef {object} Sprite
 * @property {Entity} entity
 * @property {Point} from where it was a tick ago, in metres
 * @property {Point} to where it is going in this one
 * @property {Point} at on the screen, as of the last call to project()
 */

/** A tick is shown this much after its frame is due, in case that is late. */
const JITTER_TICKS = 0.3;
/** How much of a frame's lateness is taken to be the new normal. */
const DRIFT_SHARE = 0.2;
const MAX_LEAD_TICKS = 3;

/** The part of a correction that is still to be made a tick later, beyond level 1. */
const FAR_EASING = 0.6;
const JUMP_M = 15;

export class Animator {
    #mirror;
    /** @type {WeakMap<Entity, Sprite>} */
    #spriteOf = new WeakMap();
    /** @type {Sprite[]} of the table, as it was at this tick's start */
    #sprites = [];
    /** The server's tick when our clock read 0. */
    #originTicks = -Infinity;
    #tick = 0;
    #share = 0;

    /** @param {Mirror} mirror */
    constructor(mirror) {
        this.#mirror = mirror;
    }

    /** @param {number} nowMs when the mirror's latest frame came */
    keepTime(nowMs) {
        const origin = this.#mirror.tick - this.#ticksIn(nowMs);
        const lateness = this.#originTicks - origin;
        const isJitter = lateness > 0 && lateness < MAX_LEAD_TICKS;
        this.#originTicks = isJitter ? this.#originTicks - lateness * DRIFT_SHARE : origin;
    }

    /** @param {number} nowMs */
    advance(nowMs) {
        const time = this.#originTicks + this.#ticksIn(nowMs) - JITTER_TICKS;
        const tick = Math.floor(time);
        if (tick > this.#tick || tick < this.#tick - MAX_LEAD_TICKS) {
            this.#sprites = this.#mirror.table.map((entity) => this.#step(entity, tick));
            this.#tick = tick;
        }
        this.#share = Math.max(0, time - this.#tick);
    }

    /**
     * @param {Entity} entity
     * @returns {Point} in metres
     */
    placeOf(entity) {
        const sprite = this.#spriteOf.get(entity);
        if (!sprite) return this.#mirror.positionOf(entity, this.#mirror.tick);
        return entity.level ? this.#blend(sprite) : sprite.to;
    }

    /**
     * @param {Camera} camera
     * @returns {Sprite[]} those that it shows
     */
    project(camera) {
        const shown = [];
        for (const sprite of this.#sprites) {
            // Thousands of new points in every frame would keep the collector busy.
            const { x, y } = camera.toScreen(this.#blend(sprite));
            sprite.at.x = x;
            sprite.at.y = y;
            if (sprite.entity.level && camera.shows(sprite.at)) shown.push(sprite);
        }
        return shown;
    }

    /** @param {Sprite} sprite */
    #blend({ from, to }) {
        return {
            x: from.x + (to.x - from.x) * this.#share,
            y: from.y + (to.y - from.y) * this.#share,
        };
    }

    /** @param {number} ms */
    #ticksIn(ms) {
        return (ms / 1000) * this.#mirror.welcome.tick_hz;
    }

    /**
     * @param {Entity} entity
     * @param {number} tick
     */
    #step(entity, tick) {
        const to = this.#mirror.positionOf(entity, tick);
        let sprite = this.#spriteOf.get(entity);
        if (!sprite || (to.x - sprite.to.x) ** 2 + (to.y - sprite.to.y) ** 2 > JUMP_M ** 2) {
            sprite = { entity, from: to, to, at: { x: NaN, y: NaN } };
            this.#spriteOf.set(entity, sprite);
            return sprite;
        }
        if (entity.level > 1) {
            const modelled = this.#mirror.positionOf(entity, this.#tick);
            to.x += (sprite.to.x - modelled.x) * FAR_EASING;
            to.y += (sprite.to.y - modelled.y) * FAR_EASING;
        }
        sprite.from = sprite.to;
        sprite.to = to;
        return sprite;
    }
}
