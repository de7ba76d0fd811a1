/** The entities that the server has told one connection of, as of its latest frame. */
import { applyChanges } from './changes.js';
import { Movement, PropertyInfoAudience } from './generated/protocol.js';
import { facingRadians, fingerprint, fold, NO_BASELINE, positionAt } from './motion.js';
import { applyValues, isInAudience } from './values.js';

/** @import * as wire from './generated/protocol.js' */
/** @import { Baseline } from './motion.js' */
/** @import { ClientEvent, Entity, Status, Value } from './types.js' */

/**
 * @typedef {object} Motion
 * @property {Baseline} baseline
 * @property {wire.FullState | undefined} state instead of the baseline, in `aoi` and `broadcast`
 */

/**
 * @typedef {Entity & Motion & {
 *     values: Map<wire.PropertyInfo, Value> | undefined,
 *     statuses: Status[] | undefined,
 * }} Replica an entity, with what only the package reads
 */

/** The level at which a spectator holds what its focus doesn't see. */
export const OUT_OF_VIEW = 4;

export class Mirror {
    tick = 0;
    behind = false;
    /** @type {Replica[]} */
    table = [];
    /** @type {wire.Scene} */
    scene = { name: '', width_m: 0, height_m: 0, own_id: 0, index: 0, instance: 0 };
    /** @type {wire.View} */
    view = { entity_id: 0, radii_m: [], margin_m: 0, observer_ids: [] };
    /** @type {Replica[]} those whose motion the latest frame may have replaced */
    updated = [];
    /** @type {Map<number, Replica>} */
    #byId = new Map();

    /** @param {wire.Welcome} welcome */
    constructor(welcome) {
        this.welcome = welcome;
    }

    /**
     * Throws when the frame makes no sense, or its digest says that we have gone wrong.
     * @param {wire.Frame} frame
     * @returns {ClientEvent[]} in the protocol's order
     */
    apply(frame) {
        if (frame.tick <= this.tick) throw new Error(`tick ${frame.tick} follows ${this.tick}`);
        this.tick = frame.tick;
        this.behind = frame.behind;
        this.updated = [];
        const setting = this.#applySetting(frame);
        const { nearer, farther, leavingPlaces } = applyChanges(this, frame.changes);
        for (const state of frame.states) this.#applyState(state);
        const values = frame.values?.length ? applyValues(this, frame.values) : [];
        for (const place of leavingPlaces.reverse()) this.#removeAt(place);
        if (frame.has_digest && frame.digest !== this.#digest())
            throw new Error(`the digest differs at tick ${frame.tick}`);

        /** @type {ClientEvent[]} */
        const messages = frame.messages.map((message) => ({ type: 'message', message }));
        return setting.concat(nearer, messages, values, farther);
    }

    /** @param {number} id */
    find(id) {
        return this.#byId.get(id);
    }

    /** @param {number} place in the table */
    at(place) {
        const entity = this.table[place];
        if (!entity) throw new Error(`a record is about place ${place}, which is empty`);
        return entity;
    }

    /**
     * @param {Entity} entity
     * @param {number} audience
     */
    knows({ id, level }, audience) {
        return isInAudience(audience, level, id === this.scene.own_id);
    }

    /**
     * @param {Motion} motion
     * @param {number} tick a whole number
     * @returns {wire.Point} in metres
     */
    positionOf({ state, baseline }, tick) {
        if (state) return { x: state.x, y: state.y };
        const [x, y] = this.baselineAt(baseline, tick);
        return { x: x * this.welcome.quantum_m, y: y * this.welcome.quantum_m };
    }

    /** @param {Motion} motion */
    facingDegOf({ state, baseline }) {
        return state ? state.heading_deg : (facingRadians(baseline) / Math.PI) * 180;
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
        if (this.#byId.has(id)) throw new Error(`entity ${id} enters twice`);
        /** @type {Replica} */
        const entity = {
            id,
            kind,
            level: 0,
            name: '',
            look: 0,
            hp: 0,
            maxHp: 0,
            baseline: NO_BASELINE,
            state: undefined,
            values: undefined,
            statuses: undefined,
        };
        this.table.push(entity);
        this.#byId.set(id, entity);
        return entity;
    }

    /**
     * What the new level may not know is forgotten, so that no value is ever stale.
     * @param {Replica} entity
     * @param {number} level
     */
    setLevel(entity, level) {
        entity.level = level;
        for (const info of entity.values?.keys() ?? [])
            if (!this.knows(entity, info.audience)) entity.values?.delete(info);
        if (!this.knows(entity, PropertyInfoAudience.NEAR)) entity.statuses = undefined;
    }

    /** @param {wire.Frame} frame */
    #applySetting({ scene, view }) {
        /** @type {ClientEvent[]} */
        const events = [];
        if (scene) {
            for (const entity of this.table) this.setLevel(entity, 0);
            this.scene = scene;
            this.table = [];
            this.#byId.clear();
            events.push({ type: 'scene', scene });
        }
        if (view) {
            this.view = view;
            events.push({ type: 'view', view });
        }
        return events;
    }

    /** @param {wire.FullState} state */
    #applyState(state) {
        const entity = this.find(state.id);
        if (!entity) return;
        entity.state = state;
        this.updated.push(entity);
    }

    /** @param {number} place */
    #removeAt(place) {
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
