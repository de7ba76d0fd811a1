/** Sight in words: the legend's counts, and the latest enters and leaves. */
import { withNode } from '../cluster.js';
import { OUT_OF_VIEW } from '../sightline/index.js';
import { element, make, quoted, setText } from './dom.js';
import { crossesView, isInView, kindAndId } from './words.js';

/** @import { Client, Scene } from '../sightline/index.js' */
/** @import { Crossing } from './words.js' */

const MAX_CROSSINGS = 5;

/** @param {Scene} scene */
export function showSceneName({ name, instance }) {
    const copy = instance ? `, copy ${instance}` : '';
    setText('scene-name', name ? withNode(name) + copy : 'no scene');
}

/**
 * @param {Client} client
 * @param {number | undefined} sceneEntityCount by the server's figures, since a player isn't told
 */
export function showCounts(client, sceneEntityCount) {
    const { entities, view, scene } = client;
    const viewer = client.find(view.entity_id);
    const counts = [0, 0, 0, 0, 0];
    for (const entity of entities) if (entity !== viewer) counts[entity.level]++;
    for (let level = 1; level < OUT_OF_VIEW; level++) setText(`count-${level}`, counts[level]);
    const untold = sceneEntityCount ? Math.max(0, sceneEntityCount - entities.length) : '–';
    setText(`count-${OUT_OF_VIEW}`, scene.own_id ? untold : counts[OUT_OF_VIEW]);
    setText('count-observers', view.observer_ids.length);
    setText('viewer', viewer?.name ?? 'nobody');
}

/** @param {Crossing} crossing */
export function listCrossing(crossing) {
    if (!crossesView(crossing)) return;
    const list = element('crossings', HTMLElement);
    const { entity, to } = crossing;
    const event = isInView(to) ? 'enter' : 'leave';
    const who = quoted(entity.name || kindAndId(entity));
    list.prepend(make('li', '', make('b', event, event), ' ', who));
    if (list.children.length > MAX_CROSSINGS) list.lastChild?.remove();
}

export function clearCrossings() {
    element('crossings', HTMLElement).replaceChildren();
}
