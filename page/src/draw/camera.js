/** Which part of a scene is on the screen. It glides toward where it is told to be. */

/** @import { Point } from '../sightline/index.js' */

const GLIDE_MS = 120;
const MARGIN_PIXELS = 16;
const LEAST_PIXELS_PER_M = 0.02;
const MOST_PIXELS_PER_M = 40;

/** @param {number} pixelsPerM */
const withinLimits = (pixelsPerM) =>
    Math.min(Math.max(pixelsPerM, LEAST_PIXELS_PER_M), MOST_PIXELS_PER_M);

export class Camera {
    width = 1;
    height = 1;
    /** @type {Point} */
    centre = { x: 0, y: 0 };
    pixelsPerM = 1;
    #goal = { x: 0, y: 0, pixelsPerM: 1 };
    /** @type {[number, number, number] | undefined} what fit() was given, until a zoom or a drag */
    #fittedM;

    /**
     * @param {number} width
     * @param {number} height
     */
    resize(width, height) {
        Object.assign(this, { width, height });
        if (this.#fittedM) this.fit(...this.#fittedM);
    }

    /** @param {Point} point in metres */
    toScreen({ x, y }) {
        return {
            x: (x - this.centre.x) * this.pixelsPerM + this.width / 2,
            y: (y - this.centre.y) * this.pixelsPerM + this.height / 2,
        };
    }

    /** @param {Point} pixel */
    toScene({ x, y }) {
        return {
            x: (x - this.width / 2) / this.pixelsPerM + this.centre.x,
            y: (y - this.height / 2) / this.pixelsPerM + this.centre.y,
        };
    }

    /** @param {Point} pixel */
    shows({ x, y }) {
        return Math.min(x, y, this.width - x, this.height - y) > -MARGIN_PIXELS;
    }

    /** @param {Point} point */
    lookAt({ x, y }) {
        Object.assign(this.#goal, { x, y });
    }

    /**
     * @param {number} widthM
     * @param {number} heightM
     */
    fit(widthM, heightM, leastPixelsPerM = 0) {
        this.#fittedM = [widthM, heightM, leastPixelsPerM];
        const pixelsPerM = Math.min(this.width / widthM, this.height / heightM);
        this.#goal.pixelsPerM = withinLimits(Math.max(pixelsPerM, leastPixelsPerM));
    }

    /**
     * @param {number} factor
     * @param {Point} pixel stays over the same ground
     */
    zoom(factor, pixel) {
        const held = this.toScene(pixel);
        this.pixelsPerM = withinLimits(this.pixelsPerM * factor);
        this.drag(held, pixel);
    }

    /**
     * @param {Point} held ground that is to be at
     * @param {Point} pixel
     */
    drag(held, pixel) {
        const under = this.toScene(pixel);
        this.centre = { x: this.centre.x + held.x - under.x, y: this.centre.y + held.y - under.y };
        this.#goal = { ...this.centre, pixelsPerM: this.pixelsPerM };
        this.#fittedM = undefined;
    }

    /** @param {number} elapsedMs Infinity arrives at once */
    glide(elapsedMs) {
        const share = 1 - Math.exp(-elapsedMs / GLIDE_MS);
        // Arriving exactly lets the ground stop being redrawn.
        const toward = (/** @type {number} */ value, /** @type {number} */ goal) =>
            Math.abs(goal - value) < 1e-3 ? goal : value + (goal - value) * share;
        const goal = this.#goal;
        this.centre = { x: toward(this.centre.x, goal.x), y: toward(this.centre.y, goal.y) };
        this.pixelsPerM = toward(this.pixelsPerM, goal.pixelsPerM);
    }
}
