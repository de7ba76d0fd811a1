/** What the server has told one connection, and nothing more. It uses nothing of the browser. */
import { Movement } from '../generated/protocol.js';
import { applyChanges } from './changes.js';
import { facingRadians, fingerprint, fold, NO_BASELINE, positionAt } from './motion.js';

/** @import { Frame, FullState, Point, Scene, View, Welcome } from '../generated/protocol.js' */
/** @import { Baseline } from './motion.js' */

/**
 * @typedef {object} Entity
 * @property {number} id
 * @property {number} kind
 * @property {number} level 1 to 3, OUT_OF_VIEW, or 0 once it has left the table
 * @property {Baseline} baseline
 * @property {FullState | undefined} state instead of the baseline, in `aoi` and `broadcast`
 * @property {string} name
 * @property {number} look
 * @property {number} hp
 * @property {number} maxHp 0 until health is known
 */

/** @typedef {{ entity: Entity, from: number, to: number }} Crossing a change of level */

/** The level at which a spectator holds what its focus doesn't see. */
export const OUT_OF_VIEW = 4;

/** @param {number} level */
export const isInView = (level) => level > 0 && level < OUT_OF_VIEW;

export class Mirror {
    tick = 0;
    behind = false;
    /** @type {Entity[]} */
    table = [];
    /** @type {Scene} */
    scene = { name: '', width_m: 0, height_m: 0, own_id: 0, index: 0 };
    /** @type {View} */
    view = { entity_id: 0, radii_m: [], margin_m: 0, observer_ids: [] };
    /** @type {Map<number, Entity>} */
    #byId = new Map();

    /** @param {Welcome} welcome */
    constructor(welcome) {
        this.welcome = welcome;
    }

    /**
     * Throws when the frame makes no sense, or its digest says that we have gone wrong.
     * @param {Frame} frame
     * @returns {Crossing[]}
     */
    apply(frame) {
        this.tick = frame.tick;
        this.behind = frame.behind;
        this.view = frame.view ?? this.view;
        if (frame.scene) {
            this.scene = frame.scene;
            this.table = [];
            this.#byId.clear();
        }
        const crossings = frame.changes?.length ? applyChanges(this, frame.changes) : [];
        for (const state of frame.states) {
            const entity = this.find(state.id);
            if (entity) entity.state = state;
        }
        if (frame.has_digest && frame.digest !== this.#digest())
            throw new Error(`the digest differs at tick ${frame.tick}`);
        return crossings;
    }

    /** @param {number} id */
    find(id) {
        return this.#byId.get(id);
    }

    /** The player whose view this is: our own, or a spectator's focus. */
    get viewer() {
        return this.find(this.view.entity_id);
    }

    /**
     * @param {Entity} entity
     * @param {number} tick a whole number
     * @returns {Point} in metres
     */
    positionOf({ state, baseline }, tick) {
        if (state) return { x: state.x, y: state.y };
        const [x, y] = this.baselineAt(baseline, tick);
        return { x: x * this.welcome.quantum_m, y: y * this.welcome.quantum_m };
    }

    /** @param {Entity} entity */
    facingRadiansOf({ state, baseline }) {
        return state ? (state.heading_deg / 180) * Math.PI : facingRadians(baseline);
    }

    /**
     * @param {Baseline} baseline
     * @param {number} tick
     */
    baselineAt(baseline, tick) {
        const isHeld = this.welcome.movement === Movement.MOVEMENT_HELD;
        return positionAt(baseline, isHeld ? baseline.start_tick : tick);
    }

    /**
     * @param {number} id
     * @param {number} kind
     */
    add(id, kind) {
        /** @type {Entity} */
        const entity = {
            id,
            kind,
            level: 0,
            baseline: NO_BASELINE,
            state: undefined,
            name: '',
            look: 0,
            hp: 0,
            maxHp: 0,
        };
        this.table.push(entity);
        this.#byId.set(id, entity);
        return entity;
    }

    /** @param {number} place */
    removeAt(place) {
        this.#byId.delete(this.table[place].id);
        this.table[place] = this.table[this.table.length - 1];
        this.table.pop();
    }

    #digest() {
        return fold(
            this.table.flatMap((each) => [each.id, each.level, fingerprint(each.baseline)]),
        );
    }
}
