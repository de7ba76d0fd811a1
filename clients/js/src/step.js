/** One move of a predicting player, in 1,024ths of a metre. It must agree with the server's step. */
import { divideRounding, travelAlong } from './motion.js';

/** @import { Walls } from './generated/protocol.js' */

export const UNITS_PER_M = 1024;
export const FULL_THROTTLE = 256;

const PIECE_UNITS = 256;
const MAX_STRIDE = 2 ** 20;
const MAX_SIDE_CELLS = 512;
const LEAST_CELL_M = 1e-5;

/** @param {Walls} walls */
function decodeCells({ columns, rows, runs, cell_m }) {
    if (columns > MAX_SIDE_CELLS || rows > MAX_SIDE_CELLS || !(cell_m >= LEAST_CELL_M))
        throw new Error(`walls of ${columns} by ${rows} cells of ${cell_m} m make no sense`);
    const blocked = new Uint8Array(columns * rows);
    let at = 0;
    for (const [place, length] of runs.entries()) blocked.fill(place % 2, at, (at += length));
    for (let i = columns; i < blocked.length; i++) blocked[i] ^= blocked[i - columns];
    return blocked;
}

/** A scene's size, and the walls around the player. */
export class Ground {
    #lastUnits;
    #walls;
    #blocked;

    /**
     * @param {{ width_m: number, height_m: number }} scene
     * @param {Walls} [walls]
     */
    constructor({ width_m, height_m }, walls) {
        this.#lastUnits = [width_m, height_m].map((sideM) => Math.ceil(sideM * UNITS_PER_M) - 1);
        this.#walls = walls;
        this.#blocked = walls && decodeCells(walls);
    }

    /**
     * The step is cut into short pieces, each along x and then along y, so it slides along walls.
     * @param {number[]} from x and y
     * @param {number} direction in 65,536ths of a turn
     * @param {number} throttle in 256ths of the stride
     * @param {number} stride
     */
    step(from, direction, throttle, stride) {
        const travel = Math.min(stride, MAX_STRIDE) * throttle;
        const pieces = Math.ceil(travel / (PIECE_UNITS * FULL_THROTTLE));
        const whole = travelAlong(direction, travel);
        const at = [...from];
        for (let piece = 1; piece <= pieces; piece++) {
            for (const axis of [0, 1]) {
                const due = divideRounding(whole[axis] * piece, pieces);
                const done = divideRounding(whole[axis] * (piece - 1), pieces);
                at[axis] = this.#slide(at, axis, due - done);
            }
        }
        return at;
    }

    /**
     * @param {number[]} at
     * @param {number} axis
     * @param {number} shift
     */
    #slide(at, axis, shift) {
        let to = Math.max(0, Math.min(at[axis] + shift, this.#lastUnits[axis]));
        const walls = this.#walls;
        if (!walls) return to;
        // The server divides 32-bit floats, and so must we, to find the same cell at its edge.
        const cellAt = (/** @type {number} */ units) =>
            Math.floor(Math.fround(units / UNITS_PER_M / walls.cell_m));
        const way = Math.sign(to - at[axis]);
        for (const cell = at.map(cellAt); cell[axis] !== cellAt(to);) {
            cell[axis] += way;
            if (!this.#isBlocked(cell[0] - walls.left, cell[1] - walls.top, walls)) continue;
            while ((cellAt(to) - cell[axis]) * way >= 0) to -= way;
            break;
        }
        return to;
    }

    /**
     * @param {number} column
     * @param {number} row
     * @param {Walls} walls
     */
    #isBlocked(column, row, { columns }) {
        return column >= 0 && column < columns && this.#blocked?.[row * columns + column] === 1;
    }
}
