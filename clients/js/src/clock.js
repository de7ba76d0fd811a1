/** Two clocks, in ticks: when frames arrive, for drawing, and the server's own, from pongs. */

/** @import { Pong } from './generated/protocol.js' */

/** Entities are shown a tick ago, so that both ends of a blend are known, and this for jitter. */
const SHOWN_DELAY_TICKS = 1.3;
/** How much of a frame's lateness is taken to be the new normal. */
const DRIFT_SHARE = 0.2;
/** A frame that is later than this means a stall, after which the clock starts afresh. */
const MAX_JITTER_TICKS = 3;
const KEPT_PONGS = 8;

export class Clock {
    #ticksPerMs;
    /** The tick whose frame would have arrived when the caller's clock read 0. */
    #arrivalOrigin = -Infinity;
    /** @type {{ rttMs: number, origin: number }[]} */
    #pongs = [];

    /** @param {number} tickHz */
    constructor(tickHz) {
        this.#ticksPerMs = tickHz / 1000;
    }

    /**
     * @param {number} tick
     * @param {number} nowMs
     */
    noteFrame(tick, nowMs) {
        const origin = tick - nowMs * this.#ticksPerMs;
        const lateness = this.#arrivalOrigin - origin;
        const isJitter = lateness > 0 && lateness < MAX_JITTER_TICKS;
        this.#arrivalOrigin = isJitter ? this.#arrivalOrigin - lateness * DRIFT_SHARE : origin;
    }

    /**
     * @param {Pong} pong
     * @param {number} sentMs
     * @param {number} nowMs
     */
    notePong({ tick, since_tick_us }, sentMs, nowMs) {
        const tickBeganMs = (sentMs + nowMs) / 2 - since_tick_us / 1000;
        this.#pongs.push({ rttMs: nowMs - sentMs, origin: tick - tickBeganMs * this.#ticksPerMs });
        if (this.#pongs.length > KEPT_PONGS) this.#pongs.shift();
    }

    get rttMs() {
        return this.#pongs.at(-1)?.rttMs;
    }

    /** @param {number} nowMs */
    shownTick(nowMs) {
        return this.#arrivalOrigin + nowMs * this.#ticksPerMs - SHOWN_DELAY_TICKS;
    }

    /** @param {number} nowMs */
    serverTick(nowMs) {
        let origin = this.#arrivalOrigin;
        if (this.#pongs.length) {
            // The quickest round trip waited least in queues. But a server that has lagged since
            // then has lost ticks, which only its frames show.
            const best = this.#pongs.reduce((a, b) => (b.rttMs <= a.rttMs ? b : a));
            origin = Math.min(best.origin, origin + best.rttMs * this.#ticksPerMs + 1);
        }
        return origin + nowMs * this.#ticksPerMs;
    }
}
