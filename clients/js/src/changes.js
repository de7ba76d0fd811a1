/** Decodes Frame.changes into a mirror's table. docs/protocol.md has the layout. */
import { BitReader } from './bits.js';
import { FULL_TURN, Gait, NO_BASELINE } from './motion.js';

/** @import { Mirror, Replica } from './mirror.js' */
/** @import { Baseline } from './motion.js' */
/** @import { ClientEvent } from './types.js' */

/** The order of each field's Exp-Golomb code. */
const Order = {
    COUNT: 0,
    ID: 10,
    KIND: 1,
    GAP: 2,
    AGE: 1,
    TURN_SHIFT: 1,
    ROTATION: 3,
    RELATIVE_SHIFT: 2,
    WHOLE_SHIFT: 15,
    SPEED: 12,
    LEG: 10,
    LOOK: 2,
    HEALTH: 7,
};
const ROTATION_UNIT = 1024;
const HEADING_UNIT = 16;

class ChangeReader {
    /** @type {ClientEvent[]} enters, and moves to a nearer level */
    nearer = [];
    /** @type {ClientEvent[]} moves to a farther level, and leaves */
    farther = [];
    /** @type {number[]} lowest first */
    leavingPlaces = [];
    #mirror;
    #bits;

    /**
     * @param {Mirror} mirror
     * @param {Uint8Array} changes
     */
    constructor(mirror, changes) {
        this.#mirror = mirror;
        this.#bits = new BitReader(changes);
    }

    readEnters() {
        for (let count = this.#bits.number(Order.COUNT); count > 0; count--) {
            const id = this.#bits.number(Order.ID);
            const entity = this.#mirror.add(id, this.#bits.number(Order.KIND));
            this.nearer.push(this.#setLevel('enter', entity, this.#readLevel()));
            this.#readBody(entity);
        }
    }

    readNearer() {
        for (const place of this.#bits.places(Order.GAP)) {
            const entity = this.#mirror.at(place);
            this.nearer.push(this.#setLevel('level', entity, this.#readLevel()));
            this.#readBody(entity);
        }
    }

    readState() {
        for (const place of this.#bits.places(Order.GAP)) this.#readBody(this.#mirror.at(place));
    }

    readFarther() {
        for (const place of this.#bits.places(Order.GAP)) {
            const entity = this.#mirror.at(place);
            // Nothing can move out to the nearest level, so its code means a leave.
            const level = this.#readLevel();
            if (level > 1) {
                this.farther.push(this.#setLevel('level', entity, level));
                this.#readBody(entity);
            } else {
                this.farther.push(this.#setLevel('leave', entity, 0));
                this.leavingPlaces.push(place);
            }
        }
    }

    #readLevel() {
        return this.#bits.unsigned(2) + 1;
    }

    /**
     * @param {'enter' | 'level' | 'leave'} type
     * @param {Replica} entity
     * @param {number} to
     * @returns {ClientEvent}
     */
    #setLevel(type, entity, to) {
        const from = entity.level;
        this.#mirror.setLevel(entity, to);
        return { type, entity, from, to };
    }

    /** @param {Replica} entity */
    #readBody(entity) {
        const baseline = this.#readMovement(entity);
        if (baseline !== entity.baseline) this.#mirror.updated.push(entity);
        entity.baseline = baseline;
        if (this.#bits.bit()) this.#readDetails(entity);
    }

    /** @param {Replica} entity */
    #readMovement({ baseline, level }) {
        if (this.#bits.bit()) return this.#readTurn(baseline, level);
        if (!this.#bits.bit()) return baseline;
        return this.#bits.bit()
            ? this.#readBaseline(NO_BASELINE, Order.WHOLE_SHIFT)
            : this.#readBaseline(baseline, Order.RELATIVE_SHIFT);
    }

    /**
     * @param {Baseline} old
     * @param {number} level
     * @returns {Baseline}
     */
    #readTurn(old, level) {
        const { tick, welcome } = this.#mirror;
        const step = welcome.turn_steps[Math.min(level, welcome.turn_steps.length) - 1];
        const [x, y] = this.#mirror.baselineAt(old, tick);
        return {
            ...old,
            start_tick: tick,
            x: x + this.#bits.signed(Order.TURN_SHIFT) * step,
            y: y + this.#bits.signed(Order.TURN_SHIFT) * step,
            heading:
                (old.heading + this.#bits.signed(Order.ROTATION) * ROTATION_UNIT) & (FULL_TURN - 1),
        };
    }

    /**
     * @param {Baseline} old
     * @param {number} shiftOrder
     */
    #readBaseline(old, shiftOrder) {
        const bits = this.#bits;
        const baseline = { ...NO_BASELINE, start_tick: this.#mirror.tick - bits.number(Order.AGE) };
        const [x, y] = this.#mirror.baselineAt(old, baseline.start_tick);
        baseline.x = x + bits.signed(shiftOrder);
        baseline.y = y + bits.signed(shiftOrder);
        baseline.gait = bits.unsigned(2);
        baseline.speed = bits.bit() ? bits.number(Order.SPEED) : old.speed;
        if (baseline.gait === Gait.LEG) {
            baseline.leg_x = bits.signed(Order.LEG);
            baseline.leg_y = bits.signed(Order.LEG);
        } else {
            baseline.heading = bits.bit() ? bits.unsigned(12) * HEADING_UNIT : old.heading;
        }
        return baseline;
    }

    /** @param {Replica} entity */
    #readDetails(entity) {
        const bits = this.#bits;
        if (bits.bit()) {
            entity.name = bits.text();
            entity.look = bits.number(Order.LOOK);
        }
        if (bits.bit()) {
            entity.hp = bits.number(Order.HEALTH);
            entity.maxHp = bits.number(Order.HEALTH);
        }
    }
}

/**
 * Those that leave stay in the table, for the caller to remove.
 * @param {Mirror} mirror already at the frame's tick
 * @param {Uint8Array} [changes]
 * @returns {{ nearer: ClientEvent[], farther: ClientEvent[], leavingPlaces: number[] }}
 */
export function applyChanges(mirror, changes = new Uint8Array()) {
    const reader = new ChangeReader(mirror, changes);
    if (changes.length) {
        reader.readEnters();
        reader.readNearer();
        reader.readState();
        reader.readFarther();
    }
    return reader;
}
