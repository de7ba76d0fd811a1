/** Text with a dark edge, drawn once and then copied: outlining it anew took most of a frame. */
import { Colour } from './palette.js';

export const LABEL_HEIGHT = 16;

const FONT = '11px system-ui, sans-serif';
const EDGE = 3;
const MAX_KEPT = 1000;

/** @type {Map<string, HTMLCanvasElement>} */
const kept = new Map();

/**
 * @param {string} text
 * @param {string} colour
 */
function render(text, colour) {
    const image = document.createElement('canvas');
    const context = /** @type {CanvasRenderingContext2D} */ (image.getContext('2d'));
    context.font = FONT;
    const width = context.measureText(text).width + 2 * EDGE;
    image.width = Math.ceil(width * devicePixelRatio);
    image.height = Math.ceil(LABEL_HEIGHT * devicePixelRatio);

    context.scale(devicePixelRatio, devicePixelRatio);
    Object.assign(context, {
        font: FONT,
        textBaseline: 'middle',
        lineJoin: 'round',
        lineWidth: EDGE,
        strokeStyle: Colour.backdrop,
        fillStyle: colour,
    });
    context.strokeText(text, EDGE, LABEL_HEIGHT / 2);
    context.fillText(text, EDGE, LABEL_HEIGHT / 2);
    return image;
}

/**
 * In the screen's own pixels.
 * @param {string} text
 * @param {string} colour
 */
export function labelImage(text, colour) {
    const key = `${devicePixelRatio} ${colour} ${text}`;
    const image = kept.get(key) ?? render(text, colour);
    if (kept.size >= MAX_KEPT) kept.clear();
    kept.set(key, image);
    return image;
}
