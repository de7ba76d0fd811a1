/** Sight in words: the legend's counts, the latest enters and leaves, and what is pointed at. */
import { isInView, OUT_OF_VIEW } from '../client/mirror.js';
import { enumWords } from '../client/wire.js';
import { EntityKind } from '../generated/protocol.js';
import { element, make, quoted, setText } from './dom.js';

/** @import { Crossing, Entity, Mirror } from '../client/mirror.js' */
/** @import { Point } from '../generated/protocol.js' */

const MAX_CROSSINGS = 5;
const CARD_GAP_PIXELS = 14;

/** @param {Entity} entity */
const kindAndId = ({ kind, id }) => `${enumWords(EntityKind, kind, 'KIND_')} #${id}`;

/**
 * @param {Mirror} mirror
 * @param {number} sceneEntityCount by the server's latest word, since a player isn't told
 */
export function showCounts({ table, viewer, view, scene }, sceneEntityCount) {
    const counts = [0, 0, 0, 0, 0];
    for (const entity of table) if (entity !== viewer) counts[entity.level]++;
    if (scene.own_id) counts[OUT_OF_VIEW] = Math.max(0, sceneEntityCount - table.length);
    for (let level = 1; level <= OUT_OF_VIEW; level++) setText(`count-${level}`, counts[level]);
    setText('count-observers', view.observer_ids.length);
    setText('viewer', viewer?.name ?? 'nobody');
}

/** @param {Crossing[]} crossings */
export function listCrossings(crossings) {
    const list = element('crossings', HTMLElement);
    const shown = crossings.filter(({ from, to }) => isInView(from) !== isInView(to));
    for (const { entity, to } of shown.slice(-MAX_CROSSINGS)) {
        const event = isInView(to) ? 'enter' : 'leave';
        const who = quoted(entity.name || kindAndId(entity));
        list.prepend(make('li', '', make('b', event, event), ' ', who));
    }
    while (list.children.length > MAX_CROSSINGS) list.lastChild?.remove();
}

export function clearCrossings() {
    element('crossings', HTMLElement).replaceChildren();
}

/**
 * Along one axis: after the pointer, or before it where there is no room.
 * @type {(pointer: number, size: number, room: number) => number}
 */
const placeBeside = (pointer, size, room) =>
    pointer + CARD_GAP_PIXELS + size <= room
        ? pointer + CARD_GAP_PIXELS
        : Math.max(0, pointer - CARD_GAP_PIXELS - size);

/**
 * @param {Entity | undefined} entity
 * @param {Point | undefined} pointer
 */
export function showCard(entity, pointer) {
    const card = element('card', HTMLElement);
    card.hidden = !entity || !pointer;
    if (!entity || !pointer) return;
    const facts = [
        kindAndId(entity),
        isInView(entity.level) ? `level ${entity.level}` : 'out of view',
    ];
    if (entity.level <= 2) facts.push(`look ${entity.look}`);
    if (entity.level === 1) facts.push(`${entity.hp} of ${entity.maxHp} hp`);
    setText('card-name', entity.name || 'Name not sent');
    setText('card-facts', facts.join(' · '));
    const canvas = element('actors', HTMLElement);
    const x = placeBeside(pointer.x, card.offsetWidth, canvas.clientWidth);
    const y = placeBeside(pointer.y, card.offsetHeight, canvas.clientHeight);
    card.style.translate = `${x}px ${y}px`;
}
