/** A script's offer, such as a merchant's wares: a button for each request that it lists. */
import { distance } from '../aim.js';
import { element, make, quoted, setText } from './dom.js';
import { notify } from './notice.js';

/** @import { Client, Entity, Message, Value } from '../sightline/index.js' */

/** @typedef {{ label: string, request: string, arguments?: Value[] }} Choice */

export const OFFER_CALL = 'offer';

const REACH_M = 8;

/** 0 if the offer came from out of view, and so has no place to walk away from. */
let callerId = 0;

export function closeOffer() {
    element('offer', HTMLElement).hidden = true;
    callerId = 0;
}

/**
 * @param {Client} client
 * @param {number} nowMs
 */
export function closeOfferIfFar(client, nowMs) {
    const [caller, own] = [client.find(callerId), client.own];
    if (!callerId || !own) return;
    const placeOf = (/** @type {Entity} */ entity) => client.positionAt(entity, nowMs);
    if (!caller || distance(placeOf(own), placeOf(caller)) > REACH_M) closeOffer();
}

/**
 * @param {Client} client
 * @param {Choice} choice
 */
function toButton(client, { label, request, arguments: values = [] }) {
    if (typeof label !== 'string' || typeof request !== 'string' || !Array.isArray(values))
        throw new TypeError('a choice needs a label, a request, and a list of any arguments');
    const button = make('button', '', quoted(label));
    button.onclick = () => {
        button.blur();
        client.request(request, ...values);
    };
    return button;
}

/**
 * @param {Client} client
 * @param {NonNullable<Message['call']>} call of any name
 */
export function openOffer(client, { name, caller_id, payload }) {
    if (name !== OFFER_CALL) return;
    try {
        /** @type {{ title?: string, choices: Choice[] }} */
        const { title = '', choices } = JSON.parse(new TextDecoder().decode(payload));
        const buttons = choices.map((choice) => toButton(client, choice));
        element('choices', HTMLElement).replaceChildren(...buttons);
        setText('offer-title', String(title));
    } catch (error) {
        return notify(`The game sent an offer that cannot be read (${error}).`);
    }
    callerId = client.find(caller_id)?.id ?? 0;
    element('offer', HTMLElement).hidden = false;
    element('close-offer', HTMLElement).onclick = closeOffer;
}
