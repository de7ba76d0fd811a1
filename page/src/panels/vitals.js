/** The player's own health, properties and statuses, and its wounds, death and return. */
import { element, setText } from './dom.js';
import { listFacts } from './facts.js';
import { notify } from './notice.js';

/** @import { Client, Message } from '../sightline/index.js' */

const WOUND_MS = 450;

/**
 * Death is read from the state, so that it also shows after a reload.
 * @param {Client} client
 * @param {number} nowMs
 */
export function showVitals(client, nowMs) {
    const { own } = client;
    element('vitals', HTMLElement).hidden = !own;
    const death = element('death', HTMLElement);
    if (!death.hidden && own?.hp) {
        setText('killer', '');
        notify('You are alive again.');
    }
    death.hidden = own?.hp !== 0;
    if (own) listFacts('vitals', client, own, nowMs);
}

/**
 * @param {Client} client
 * @param {Message} message
 */
export function noteOwnFate(client, { damage, death }) {
    const ownId = client.scene.own_id;
    if (damage?.subject_id === ownId)
        element('wound', HTMLElement).animate({ opacity: [1, 0] }, WOUND_MS);
    if (death?.subject_id === ownId) {
        const killer = client.find(death.killer_id)?.name;
        setText('killer', killer ? `Killed by ${killer}` : '');
    }
}
