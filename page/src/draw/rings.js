/** A player's view: a ring for each level, and the margin past which things leave. */
import { levelColour } from './palette.js';

/** @import { Point, View } from '../sightline/index.js' */
/** @import { Pen } from './pen.js' */

const LEAST_LABELLED_PIXELS = 60;
const LABEL_INSET_PIXELS = 10;

/**
 * @param {Pen} pen
 * @param {View} view
 * @param {Point} centre on the screen
 * @param {number} pixelsPerM
 */
export function drawRings(pen, { radii_m, margin_m }, centre, pixelsPerM) {
    if (!radii_m.length) return;
    for (let level = radii_m.length; level > 0; level--) {
        const colour = levelColour(level);
        const radius = radii_m[level - 1] * pixelsPerM;
        pen.circle(centre, radius).fill(colour, 0.055).stroke(colour, 0.75, 1.5);
        if (radius > LEAST_LABELLED_PIXELS)
            pen.label(
                `${Math.round(radii_m[level - 1])} m`,
                { x: centre.x, y: centre.y - radius + LABEL_INSET_PIXELS },
                colour,
            );
    }
    const leavingM = radii_m[radii_m.length - 1] + margin_m;
    pen.context.setLineDash([3, 6]);
    pen.circle(centre, leavingM * pixelsPerM).stroke(levelColour(radii_m.length), 0.55);
    pen.context.setLineDash([]);
}
