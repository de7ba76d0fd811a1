/** The keyboard in the Play view. */
import { headingDeg } from './aim.js';
import { element } from './panels/dom.js';

/** By their place on the keyboard, whatever its layout. */
const WALKING_KEYS = {
    left: ['KeyA', 'ArrowLeft'],
    right: ['KeyD', 'ArrowRight'],
    up: ['KeyW', 'ArrowUp'],
    down: ['KeyS', 'ArrowDown'],
};
const SKILL_KEYS = '1234567890';

/** @param {string} code */
const isWalkingKey = (code) => Object.values(WALKING_KEYS).flat().includes(code);

/** @param {number} place of a skill's button */
export function keyOfSkill(place) {
    const shift = ['', '⇧'][Math.floor(place / SKILL_KEYS.length)];
    return shift === undefined ? '' : shift + SKILL_KEYS[place % SKILL_KEYS.length];
}

/**
 * A closed list takes a letter or an arrow as a new choice, and the player would not notice that
 * the next line goes to other people. Space and Enter still open it.
 * @param {KeyboardEvent} event
 */
function keepFromList(event) {
    const chooses = /^(\S|Arrow.*|Home|End|Page.*)$/u.test(event.key);
    if (!(event.target instanceof HTMLSelectElement) || !chooses) return false;
    event.preventDefault();
    event.target.blur();
    return true;
}

/**
 * @param {AbortSignal} signal ends it
 * @param {object} actions
 * @param {(directionDeg: number | undefined) => void} actions.onWalk
 * @param {(place: number) => void} actions.onSkill
 * @param {() => void} actions.onEscape
 */
export function listenToKeys(signal, { onWalk, onSkill, onEscape }) {
    /** @type {Set<string>} */
    const held = new Set();
    const isHeld = (/** @type {string[]} */ codes) => Number(codes.some((code) => held.has(code)));
    const walk = () => {
        const x = isHeld(WALKING_KEYS.right) - isHeld(WALKING_KEYS.left);
        const y = isHeld(WALKING_KEYS.down) - isHeld(WALKING_KEYS.up);
        onWalk(x || y ? headingDeg({ x: 0, y: 0 }, { x, y }) : undefined);
    };
    /** @param {string[]} codes */
    const release = (...codes) => codes.filter((code) => held.delete(code)).length && walk();

    /** @param {KeyboardEvent} event */
    const onKeyDown = (event) => {
        const { code, target } = event;
        if (event.ctrlKey || event.metaKey || event.altKey || !(target instanceof HTMLElement))
            return;
        if (code === 'Escape') {
            target.blur();
            onEscape();
        } else if (target.closest('form') && !keepFromList(event)) {
            return;
        } else if (isWalkingKey(code)) {
            event.preventDefault();
            held.add(code);
            walk();
        } else if (/^Digit\d$/.test(code) && !event.repeat) {
            onSkill(SKILL_KEYS.indexOf(code.slice(-1)) + (event.shiftKey ? SKILL_KEYS.length : 0));
        } else if (event.key === 'Enter' && target === document.body) {
            event.preventDefault();
            element('line', HTMLInputElement).focus();
        }
    };
    addEventListener('keydown', onKeyDown, { signal });
    addEventListener('keyup', (event) => release(event.code), { signal });
    addEventListener('blur', () => release(...held), { signal });
}
