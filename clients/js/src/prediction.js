/**
 * The player's own position, ahead of the server's word.
 *
 * Input is added up over a period of one tick, and then sent as one move. Meanwhile the player is
 * shown at the step that the sum so far would take. So it starts, turns and stops in the very frame
 * of the input, and the server later takes exactly the steps that were shown.
 */
import { FULL_TURN } from './motion.js';
import { FULL_THROTTLE, Ground, UNITS_PER_M } from './step.js';

/** @import { Frame, MoveAck, MoveIntent, Point, Scene } from './generated/protocol.js' */

/** @typedef {{ direction: number, throttle: number }} Stride throttle 0 stands */

const MAX_UNACKNOWLEDGED = 64;
/** While more moves than this wait at the server, periods are stretched to let it catch up. */
const MAX_WAITING = 2;
const STRETCH = 1.1;
/** After a pause, as in a hidden tab, no more input than this is made up for. */
const MAX_CATCH_UP_PERIODS = 4;
const FADE_MS = 100;
const SNAP_M = 8;
const MISPREDICTED_M = 0.01;
const ORIGIN = { x: 0, y: 0 };

/** @param {number} degrees */
const toHeading = (degrees) => Math.round(((degrees % 360) / 360) * FULL_TURN) & (FULL_TURN - 1);

/** Hides a small jump of a position, by adding an offset that fades. */
export class Correction {
    #offset = ORIGIN;
    #sinceMs = 0;

    /**
     * @param {Point} shown just before the jump
     * @param {Point} position after it
     * @param {number} nowMs
     */
    hide(shown, position, nowMs) {
        const offset = { x: shown.x - position.x, y: shown.y - position.y };
        this.#offset = Math.hypot(offset.x, offset.y) > SNAP_M ? ORIGIN : offset;
        this.#sinceMs = nowMs;
    }

    /**
     * @param {Point} position
     * @param {number} nowMs
     */
    applyTo({ x, y }, nowMs) {
        const left = Math.exp(-Math.max(0, nowMs - this.#sinceMs) / FADE_MS);
        return { x: x + this.#offset.x * left, y: y + this.#offset.y * left };
    }
}

export class Predictor {
    ackCount = 0;
    mispredictionCount = 0;
    facingDeg = 0;

    #tickMs;
    #send;
    #ground = new Ground({ width_m: 1, height_m: 1 });
    /** @type {MoveAck | undefined} the latest in this scene */
    #ack;
    /** @type {(Stride & { sequence: number })[]} */
    #unacknowledged = [];
    /** @type {number[]} after every move that was sent */
    #position = [0, 0];
    #correction = new Correction();
    #sequence = 0;
    #lastSent = { walked: false, facing: 0 };

    /** The input, as a vector no longer than 1. */
    #input = ORIGIN;
    #sum = ORIGIN;
    /** How much of the period has passed. It stays at 0 while there is nothing to send. */
    #share = 0;
    #asOfMs = 0;

    /**
     * @param {number} tickHz
     * @param {(move: MoveIntent) => void} send
     */
    constructor(tickHz, send) {
        this.#tickMs = 1000 / tickHz;
        this.#send = send;
    }

    /**
     * @param {number} directionDeg
     * @param {number} throttle from 0 to 1
     * @param {number} facingDeg
     * @param {number} nowMs
     */
    steer(directionDeg, throttle, facingDeg, nowMs) {
        this.advance(nowMs);
        const radians = (directionDeg / 180) * Math.PI;
        const input = { x: throttle * Math.cos(radians), y: throttle * Math.sin(radians) };
        this.#input = throttle > 0 ? input : ORIGIN;
        this.facingDeg = facingDeg;
    }

    /**
     * @param {Stride} stride
     * @param {number} facing
     */
    move(stride, facing) {
        if (this.#unacknowledged.length >= MAX_UNACKNOWLEDGED) return false;
        this.facingDeg = (facing / FULL_TURN) * 360;
        this.#sendMove(stride);
        // The caller also decides when to stand.
        this.#lastSent.walked = false;
        return true;
    }

    /**
     * Sends what is left of the input now, so that no later move undoes an intent such as walk_to.
     * @param {number} nowMs
     */
    finish(nowMs) {
        this.advance(nowMs);
        this.#input = ORIGIN;
        if (this.#share > 0) this.#endPeriod();
        this.#lastSent = { walked: false, facing: toHeading(this.facingDeg) };
    }

    /**
     * Sends the moves that are due.
     * @param {number} nowMs
     */
    advance(nowMs) {
        const periodMs = this.#tickMs * ((this.#ack?.waiting ?? 0) > MAX_WAITING ? STRETCH : 1);
        let periods = Math.min((nowMs - this.#asOfMs) / periodMs, MAX_CATCH_UP_PERIODS);
        this.#asOfMs = Math.max(this.#asOfMs, nowMs);
        while (periods > 0 && this.#hasNews() && this.#unacknowledged.length < MAX_UNACKNOWLEDGED) {
            const left = 1 - this.#share;
            const share = Math.min(periods, left);
            const { x, y } = this.#sum;
            this.#sum = { x: x + this.#input.x * share, y: y + this.#input.y * share };
            this.#share += share;
            periods -= share;
            if (share === left) this.#endPeriod();
        }
    }

    /**
     * @param {Frame} frame
     * @param {Scene} scene the one that holds after it
     * @param {number} nowMs
     */
    applyFrame(frame, scene, nowMs) {
        if (frame.scene) {
            this.#ack = undefined;
            this.#correction = new Correction();
        }
        if (frame.scene || frame.walls) this.#ground = new Ground(scene, frame.walls);
        if (frame.ack) this.#reconcile(frame.ack, nowMs);
    }

    /**
     * @param {number} nowMs
     * @returns {Point | undefined} none until the server has said where the player starts
     */
    positionAt(nowMs) {
        this.advance(nowMs);
        return this.#ack && this.#correction.applyTo(this.#exactPosition(), nowMs);
    }

    #hasNews() {
        const { walked, facing } = this.#lastSent;
        const isIdle = this.#input === ORIGIN && this.#share === 0;
        return !isIdle || walked || facing !== toHeading(this.facingDeg);
    }

    /** @returns {Stride} */
    #strideSoFar() {
        const { x, y } = this.#sum;
        return {
            direction: toHeading((Math.atan2(y, x) / Math.PI) * 180),
            throttle: Math.round(FULL_THROTTLE * Math.hypot(x, y)),
        };
    }

    #endPeriod() {
        this.#sendMove(this.#strideSoFar());
        this.#sum = ORIGIN;
        this.#share = 0;
    }

    /** @param {Stride} stride */
    #sendMove(stride) {
        const { direction, throttle } = stride;
        const [sequence, facing] = [++this.#sequence, toHeading(this.facingDeg)];
        this.#send({
            sequence,
            facing,
            direction: throttle ? direction : undefined,
            throttle: throttle % FULL_THROTTLE || undefined,
        });
        this.#unacknowledged.push({ sequence, ...stride });
        this.#position = this.#after(this.#position, stride);
        this.#lastSent = { walked: throttle > 0, facing };
    }

    /**
     * @param {MoveAck} ack
     * @param {number} nowMs
     */
    #reconcile(ack, nowMs) {
        const shown = this.positionAt(nowMs);
        const expected = this.#exactPosition();
        this.#ack = ack;
        this.#unacknowledged = this.#unacknowledged.filter((each) => each.sequence > ack.sequence);
        this.#position = [ack.x, ack.y];
        for (const move of this.#unacknowledged) this.#position = this.#after(this.#position, move);
        if (!shown) return;

        const position = this.#exactPosition();
        this.#correction.hide(shown, position, nowMs);
        this.ackCount++;
        if (Math.hypot(position.x - expected.x, position.y - expected.y) > MISPREDICTED_M)
            this.mispredictionCount++;
    }

    /**
     * @param {number[]} position
     * @param {Stride} stride
     */
    #after(position, { direction, throttle }) {
        return this.#ground.step(position, direction, throttle, this.#ack?.stride ?? 0);
    }

    #exactPosition() {
        const [x, y] = this.#after(this.#position, this.#strideSoFar());
        return { x: x / UNITS_PER_M, y: y / UNITS_PER_M };
    }
}
