/** Decodes Frame.changes into a mirror's table. docs/protocol.md has the layout. */
import { BitReader } from './bits.js';
import { FULL_TURN, Gait, NO_BASELINE } from './motion.js';

/** @import { Crossing, Entity, Mirror } from './mirror.js' */
/** @import { Baseline } from './motion.js' */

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
    NAME_SIZE: 3,
    LOOK: 2,
    HEALTH: 7,
};
const ROTATION_UNIT = 1024;
const HEADING_UNIT = 16;
const nameDecoder = new TextDecoder();

class ChangeReader {
    #mirror;
    #bits;
    /** @type {Crossing[]} */
    crossings = [];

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
            this.#readBodyAt(entity, this.#readLevel());
        }
    }

    readNearer() {
        for (const { entity } of this.#listed()) this.#readBodyAt(entity, this.#readLevel());
    }

    readState() {
        for (const { entity } of this.#listed()) this.#readBodyAt(entity, entity.level);
    }

    readFarther() {
        const leavingPlaces = [];
        for (const { entity, place } of this.#listed()) {
            // Nothing can move out to the nearest level, so its code means a leave.
            const level = this.#readLevel();
            if (level > 1) {
                this.#readBodyAt(entity, level);
            } else {
                this.#setLevel(entity, 0);
                leavingPlaces.push(place);
            }
        }
        for (const place of leavingPlaces.reverse()) this.#mirror.removeAt(place);
    }

    *#listed() {
        let place = -1;
        for (let count = this.#bits.number(Order.COUNT); count > 0; count--) {
            place += 1 + this.#bits.number(Order.GAP);
            const entity = this.#mirror.table[place];
            if (!entity) throw new Error(`a record is about place ${place}, which is empty`);
            yield { entity, place };
        }
    }

    #readLevel() {
        return this.#bits.unsigned(2) + 1;
    }

    /**
     * @param {Entity} entity
     * @param {number} level
     */
    #setLevel(entity, level) {
        if (level !== entity.level) this.crossings.push({ entity, from: entity.level, to: level });
        entity.level = level;
    }

    /**
     * @param {Entity} entity
     * @param {number} level
     */
    #readBodyAt(entity, level) {
        this.#setLevel(entity, level);
        entity.baseline = this.#readMovement(entity);
        if (this.#bits.bit()) this.#readDetails(entity);
    }

    /** @param {Entity} entity */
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

    /** @param {Entity} entity */
    #readDetails(entity) {
        const bits = this.#bits;
        if (bits.bit()) {
            const length = bits.number(Order.NAME_SIZE);
            entity.name = nameDecoder.decode(Uint8Array.from({ length }, () => bits.unsigned(8)));
            entity.look = bits.number(Order.LOOK);
        }
        if (bits.bit()) {
            entity.hp = bits.number(Order.HEALTH);
            entity.maxHp = bits.number(Order.HEALTH);
        }
    }
}

/**
 * @param {Mirror} mirror already at the frame's tick
 * @param {Uint8Array} changes
 */
export function applyChanges(mirror, changes) {
    const reader = new ChangeReader(mirror, changes);
    reader.readEnters();
    reader.readNearer();
    reader.readState();
    reader.readFarther();
    return reader.crossings;
}
