/**
 * Where to draw an entity between ticks. Its positions at two whole ticks are blended, each from the
 * motion that held at that tick, so a correction is spread over a tick instead of being a jump.
 */

/** @import { Point } from './generated/protocol.js' */
/** @import { Mirror, Motion, Replica } from './mirror.js' */

/** @typedef {Motion & { fromTick: number, offset: Point }} Version `offset` fades away */

/**
 * @typedef {object} Track
 * @property {Version[]} versions oldest first
 * @property {{ tick: number, from: Point, to: Point } | undefined} span the last one asked for
 */

const KEPT_VERSIONS = 4;
/** The part of a correction that is still to be made a tick later, beyond level 1. */
const FAR_EASING = 0.6;
/** Anything longer is a teleport, and is shown as one. */
const JUMP_M = 15;
const NO_OFFSET = { x: 0, y: 0 };

/** @type {(from: Point, to: Point) => boolean} */
const isJump = (from, to) => Math.hypot(to.x - from.x, to.y - from.y) > JUMP_M;

export class Smoother {
    #mirror;
    /** @type {WeakMap<Replica, Track>} only of entities that have been asked about */
    #tracks = new WeakMap();

    /** @param {Mirror} mirror */
    constructor(mirror) {
        this.#mirror = mirror;
    }

    /** @param {number} shownTick when the mirror's latest frame came */
    noteFrame(shownTick) {
        // A late frame must not move the two ticks that are being blended.
        const fromTick = Math.max(this.#mirror.tick, Math.floor(shownTick) + 2);
        for (const entity of this.#mirror.updated) {
            const track = this.#tracks.get(entity);
            if (track) this.#addVersion(track, entity, fromTick);
        }
    }

    /**
     * @param {Replica} entity
     * @param {number} shownTick
     * @returns {Point}
     */
    positionAt(entity, shownTick) {
        const track = this.#trackOf(entity);
        const tick = Math.floor(shownTick);
        if (track.span?.tick !== tick) {
            const [from, to] = [this.#atTick(track, tick), this.#atTick(track, tick + 1)];
            track.span = { tick, from: isJump(from, to) ? to : from, to };
        }
        const { from, to } = track.span;
        const share = shownTick - tick;
        return { x: from.x + (to.x - from.x) * share, y: from.y + (to.y - from.y) * share };
    }

    /** @param {Replica} entity */
    #trackOf(entity) {
        let track = this.#tracks.get(entity);
        if (!track) {
            const { baseline, state } = entity;
            const first = { baseline, state, fromTick: 0, offset: NO_OFFSET };
            this.#tracks.set(entity, (track = { versions: [first], span: undefined }));
        }
        return track;
    }

    /**
     * @param {Track} track
     * @param {Replica} entity
     * @param {number} fromTick
     */
    #addVersion(track, { baseline, state, level }, fromTick) {
        const version = { baseline, state, fromTick, offset: NO_OFFSET };
        if (level > 1) {
            const old = this.#atTick(track, fromTick);
            const fresh = this.#mirror.positionOf(version, fromTick);
            if (!isJump(old, fresh)) version.offset = { x: old.x - fresh.x, y: old.y - fresh.y };
        }
        const earlier = track.versions.filter((each) => each.fromTick < fromTick);
        track.versions = [...earlier, version].slice(-KEPT_VERSIONS);
        track.span = undefined;
    }

    /**
     * @param {Track} track
     * @param {number} tick
     */
    #atTick({ versions }, tick) {
        let place = versions.length - 1;
        while (place > 0 && versions[place].fromTick > tick) place--;
        const { offset, fromTick } = versions[place];
        const { x, y } = this.#mirror.positionOf(versions[place], tick);
        const left = FAR_EASING ** Math.max(0, tick - fromTick + 1);
        return { x: x + offset.x * left, y: y + offset.y * left };
    }
}
