/** A canvas that is drawn on in CSS pixels, and the few marks that every layer makes. */
import { labelImage } from './labels.js';

/** @import { Point } from '../sightline/index.js' */

const TURN_RADIANS = 2 * Math.PI;

export class Pen {
    /** @param {HTMLCanvasElement} canvas */
    constructor(canvas) {
        this.canvas = canvas;
        this.context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext('2d'));
    }

    /** @param {{ width: number, height: number }} size */
    clear({ width, height }) {
        const { canvas, context } = this;
        const across = Math.round(width * devicePixelRatio);
        const down = Math.round(height * devicePixelRatio);
        if (canvas.width !== across || canvas.height !== down)
            Object.assign(canvas, { width: across, height: down });
        context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
        context.clearRect(0, 0, width, height);
    }

    /**
     * Begins a path, for fill() and stroke().
     * @param {Point} centre
     * @param {number} radius
     */
    circle({ x, y }, radius) {
        this.context.beginPath();
        this.context.arc(x, y, radius, 0, TURN_RADIANS);
        return this;
    }

    /** @param {Point[]} points */
    line(...points) {
        this.context.beginPath();
        for (const { x, y } of points) this.context.lineTo(x, y);
        return this;
    }

    /** @param {string} colour */
    fill(colour, opacity = 1) {
        this.#use(colour, opacity).fill();
        return this;
    }

    /** @param {string} colour */
    stroke(colour, opacity = 1, width = 1) {
        this.context.lineWidth = width;
        this.#use(colour, opacity).stroke();
        return this;
    }

    /**
     * @param {string} text
     * @param {Point} centre
     * @param {string} colour
     */
    label(text, { x, y }, colour, opacity = 1) {
        const image = labelImage(text, colour);
        const ratio = devicePixelRatio;
        // On whole pixels of the screen, so that it stays sharp.
        const left = Math.round(x * ratio - image.width / 2) / ratio;
        const top = Math.round(y * ratio - image.height / 2) / ratio;
        this.context.globalAlpha = opacity;
        this.context.drawImage(image, left, top, image.width / ratio, image.height / ratio);
    }

    /**
     * For many rectangles of one colour.
     * @param {string} colour
     * @returns {(x: number, y: number, width: number, height: number) => void}
     */
    rectangles(colour, opacity = 1) {
        const context = this.#use(colour, opacity);
        return (x, y, width, height) => context.fillRect(x, y, width, height);
    }

    /**
     * @param {string} colour
     * @param {number} opacity
     */
    #use(colour, opacity) {
        this.context.fillStyle = this.context.strokeStyle = colour;
        this.context.globalAlpha = opacity;
        return this.context;
    }
}
