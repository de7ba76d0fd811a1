/** Where to draw each entity between ticks, on a clock that keeps in step with the server's. */

/** @import { Entity, Mirror } from '../client/mirror.js' */
/** @import { Point } from '../generated/protocol.js' */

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
    /** @type {WeakMap<Entity, { from: Point, to: Point }>} */
    #steps = new WeakMap();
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
            for (const entity of this.#mirror.table) this.#step(entity, tick);
            this.#tick = tick;
        }
        this.#share = Math.max(0, time - this.#tick);
    }

    /**
     * @param {Entity} entity
     * @returns {Point} in metres
     */
    placeOf(entity) {
        const step = this.#steps.get(entity);
        if (!step) return this.#mirror.positionOf(entity, this.#mirror.tick);
        const { from, to } = step;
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
        const step = this.#steps.get(entity);
        if (!step || Math.hypot(to.x - step.to.x, to.y - step.to.y) > JUMP_M) {
            this.#steps.set(entity, { from: to, to });
            return;
        }
        if (entity.level > 1) {
            const modelled = this.#mirror.positionOf(entity, this.#tick);
            to.x += (step.to.x - modelled.x) * FAR_EASING;
            to.y += (step.to.y - modelled.y) * FAR_EASING;
        }
        step.from = step.to;
        step.to = to;
    }
}
