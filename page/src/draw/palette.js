/** The canvas takes its colours from style.css, so that the legend cannot disagree with it. */

const style = getComputedStyle(document.documentElement);
const read = (/** @type {string} */ name) => style.getPropertyValue(`--${name}`).trim();

export const Colour = {
    text: read('text'),
    backdrop: read('backdrop'),
    ground: read('ground'),
    grid: read('grid'),
    wall: read('wall'),
    portal: read('portal'),
    enter: read('enter'),
    leave: read('leave'),
    harm: read('harm'),
    threat: read('threat'),
    curse: read('curse'),
};

/** @param {number} level from 1 to 4 */
export const levelColour = (level) => LEVEL_COLOURS[level - 1];
const LEVEL_COLOURS = [1, 2, 3, 4].map((level) => read(`level-${level}`));
