/** The movement model: where a baseline is at any tick. It must agree with proto/motion.c. */

/**
 * Lengths are in quanta. docs/protocol.md gives the other units.
 * @typedef {object} Baseline
 * @property {number} start_tick
 * @property {number} x
 * @property {number} y
 * @property {number} gait
 * @property {number} speed
 * @property {number} heading
 * @property {number} leg_x
 * @property {number} leg_y
 */

export const Gait = { STANDING: 0, HEADING: 1, LEG: 2 };
export const FULL_TURN = 65536;

/** @type {Baseline} */
export const NO_BASELINE = {
    start_tick: 0,
    x: 0,
    y: 0,
    gait: Gait.STANDING,
    speed: 0,
    heading: 0,
    leg_x: 0,
    leg_y: 0,
};

const HALF_TURN = FULL_TURN / 2;
const QUARTER_TURN = FULL_TURN / 4;
const SINE_TERMS = [61, 3864, 172272, 5026995, 85569306, 693598668, 1686629712];
const MAX_TRAVEL = 2 ** 36;

/** @type {(dividend: number, divisor: number) => number} */
export const divideRounding = (dividend, divisor) =>
    Math.floor((dividend + Math.floor(divisor / 2)) / divisor);

/**
 * Scaled by 2^30. Math.sin would differ between engines in its last bits.
 * @param {number} heading
 */
export function sine(heading) {
    const inHalf = heading % HALF_TURN;
    const angle = Math.min(inHalf, HALF_TURN - inHalf);
    const timesAngle = (/** @type {number} */ value) => Math.floor((value * angle) / QUARTER_TURN);
    const size = timesAngle(SINE_TERMS.reduce((sum, term) => term - timesAngle(timesAngle(sum))));
    return heading % FULL_TURN < HALF_TURN ? size : 0 - size;
}

/** @type {(heading: number, travel: number) => number} */
const travelBySine = (heading, travel) =>
    divideRounding(Math.floor(sine(heading) / 2 ** 15) * travel, 2 ** 23);

/** @type {(heading: number, travel: number) => [number, number]} travel is in 256ths */
export const travelAlong = (heading, travel) => [
    travelBySine(heading + QUARTER_TURN, travel),
    travelBySine(heading, travel),
];

/**
 * @param {Baseline} baseline
 * @param {number} tick a whole number
 * @returns {[number, number]} in quanta
 */
export function positionAt({ start_tick, x, y, gait, speed, heading, leg_x, leg_y }, tick) {
    if (gait === Gait.STANDING) return [x, y];
    const travel = Math.min(speed * Math.max(0, tick - start_tick), MAX_TRAVEL);
    if (gait === Gait.HEADING) {
        const [dx, dy] = travelAlong(heading, travel);
        return [x + dx, y + dy];
    }
    const length = 16 * Math.floor(Math.sqrt(256 * (leg_x ** 2 + leg_y ** 2)));
    if (travel >= length) return [x + leg_x, y + leg_y];
    return [x + divideRounding(leg_x * travel, length), y + divideRounding(leg_y * travel, length)];
}

/** @param {Baseline} baseline */
export function facingRadians({ gait, heading, leg_x, leg_y }) {
    return gait === Gait.LEG ? Math.atan2(leg_y, leg_x) : (heading / HALF_TURN) * Math.PI;
}

/** @param {number[]} values */
export const fold = (values) =>
    values.reduce((sum, value) => (Math.imul(sum, 31) + value) >>> 0, 0);

/** @param {Baseline} baseline */
export function fingerprint({ start_tick, x, y, gait, speed, heading, leg_x, leg_y }) {
    return fold([start_tick, x, y, gait, speed, heading, leg_x, leg_y]) % 2 ** 16;
}
