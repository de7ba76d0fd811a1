/** Turns a mouse, a pen or fingers into taps, drags and zooms. */
import { distance } from '../aim.js';

/** @import { Point } from '../sightline/index.js' */

/**
 * @typedef {object} PointerInput
 * @property {(pixel: Point) => void} onTap
 * @property {(from: Point, to: Point) => void} onDrag
 * @property {() => void} onDragEnd
 */

const LEAST_DRAG_PIXELS = 8;
const ZOOM_PER_WHEEL_PIXEL = 0.0015;

/** @param {MouseEvent} event */
const pixelOf = (event) => ({ x: event.offsetX, y: event.offsetY });

/**
 * @param {HTMLElement} node
 * @param {PointerInput & {
 *     onZoom: (factor: number, pixel: Point) => void,
 *     onHover: (pixel: Point | undefined) => void,
 * }} input
 */
export function listenToGestures(node, input) {
    /** @type {Map<number, Point>} those that are down */
    const pointers = new Map();
    /** @type {{ from: Point, isDrag: boolean } | undefined} a second finger ends it */
    let press;
    const endPress = () => {
        if (press?.isDrag) input.onDragEnd();
        press = undefined;
    };

    node.onpointerdown = (event) => {
        if (event.button !== 0) return;
        node.setPointerCapture(event.pointerId);
        pointers.set(event.pointerId, pixelOf(event));
        endPress();
        if (pointers.size === 1) press = { from: pixelOf(event), isDrag: false };
    };
    node.onpointermove = (event) => {
        const [before, pixel] = [pointers.get(event.pointerId), pixelOf(event)];
        if (event.pointerType !== 'touch') input.onHover(pixel);
        if (!before) return;
        const other = [...pointers.values()].find((each) => each !== before);
        pointers.set(event.pointerId, pixel);
        if (other) {
            const middle = { x: (pixel.x + other.x) / 2, y: (pixel.y + other.y) / 2 };
            input.onZoom((1 + distance(other, pixel)) / (1 + distance(other, before)), middle);
        } else if (press) {
            press.isDrag ||= distance(press.from, pixel) > LEAST_DRAG_PIXELS;
            if (press.isDrag) input.onDrag(press.from, pixel);
        }
    };
    node.onpointerup = node.onpointercancel = (event) => {
        if (!pointers.delete(event.pointerId)) return;
        if (press && !press.isDrag && event.type === 'pointerup') input.onTap(press.from);
        endPress();
    };
    // Even with touch-action: none, Chromium takes a quick drag for a fling, and spends the next
    // tap on stopping it. A button would miss that tap.
    node.addEventListener('touchmove', (event) => event.preventDefault(), { passive: false });
    node.onpointerleave = () => input.onHover(undefined);
    node.onwheel = (event) => {
        event.preventDefault();
        input.onZoom(Math.exp(-event.deltaY * ZOOM_PER_WHEEL_PIXEL), pixelOf(event));
    };
}
