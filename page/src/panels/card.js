/** Two cards for an entity: one beside the mouse, and one in the corner for the target. */
import { element, setText } from './dom.js';
import { listFacts } from './facts.js';
import { kindAndId } from './words.js';

/** @import { Client, Entity, Point } from '../sightline/index.js' */

const GAP_PIXELS = 14;
const LEVEL_NAMES = ['near', 'middle', 'far', 'out of view'];

/**
 * @param {'card' | 'target'} id
 * @param {Client | undefined} client
 * @param {Entity | undefined} entity
 * @param {number} nowMs
 */
function fill(id, client, entity, nowMs) {
    const card = element(id, HTMLElement);
    card.hidden = !client || !entity;
    if (!client || !entity) return undefined;
    const { level, look, name } = entity;
    const about = [kindAndId(entity), LEVEL_NAMES[level - 1]];
    if (level <= 2) about.push(`look ${look}`);
    setText(`${id}-name`, name || 'Name not sent');
    setText(`${id}-about`, about.join(' · '));
    listFacts(`${id}-facts`, client, entity, nowMs);
    return card;
}

/**
 * Along one axis: after the pointer, or before it where there is no room.
 * @type {(pointer: number, size: number, room: number) => number}
 */
const placeBeside = (pointer, size, room) =>
    pointer + GAP_PIXELS + size <= room
        ? pointer + GAP_PIXELS
        : Math.max(0, pointer - GAP_PIXELS - size);

/**
 * @param {Client | undefined} client
 * @param {Entity | undefined} entity
 * @param {Point | undefined} pointer
 * @param {number} nowMs
 */
export function showCard(client, entity, pointer, nowMs) {
    const card = fill('card', client, entity, nowMs);
    if (!card || !pointer) return;
    const canvas = element('actors', HTMLElement);
    const x = placeBeside(pointer.x, card.offsetWidth, canvas.clientWidth);
    const y = placeBeside(pointer.y, card.offsetHeight, canvas.clientHeight);
    card.style.translate = `${x}px ${y}px`;
}

/** @type {(client: Client | undefined, entity: Entity | undefined, nowMs: number) => void} */
export const showTarget = (client, entity, nowMs) => void fill('target', client, entity, nowMs);
