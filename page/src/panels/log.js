/** The log of what was said, and of who joined and left the player's groups. */
import { Scope, SocialNoticeEvent } from '../sightline/index.js';
import { element, make, quoted } from './dom.js';
import { OFFER_CALL } from './offer.js';
import { enumWords, printable } from './words.js';

/** @import { Client, Message } from '../sightline/index.js' */

const MAX_LINES = 100;
/** This near to its end, the log follows new lines. */
const END_PIXELS = 16;
const MAX_SHOWN_PAYLOAD_BYTES = 200;

/** @type {{ toName: string, line: HTMLElement }[]} those that a refusal could be about, latest first */
let ownWhispers = [];

/** @param {string} name */
const foldName = (name) => name.normalize('NFKC').toLowerCase();

/** @param {number} scope */
export const scopeName = (scope) => enumWords(Scope, scope, 'SCOPE_');

/**
 * @param {string} className
 * @param {(Node | string)[]} parts
 */
function addLine(className, ...parts) {
    const log = element('log', HTMLElement);
    const isReadingBack = log.scrollHeight - log.scrollTop - log.clientHeight > END_PIXELS;
    const line = log.appendChild(make('li', className, ...parts));
    if (log.children.length > MAX_LINES) log.firstChild?.remove();
    if (!isReadingBack) log.scrollTop = log.scrollHeight;
    return line;
}

/** @param {(Node | string)[]} parts */
export const note = (...parts) => void addLine('note', ...parts);

export function clearLog() {
    element('log', HTMLElement).replaceChildren();
}

/** @type {(scope: string, name: string, text: string) => HTMLElement} */
const addSpeech = (scope, name, text) =>
    addLine('', make('span', 'scope', scope), ' ', make('b', '', quoted(name)), ' ', quoted(text));

/**
 * The server answers a whisper only when it fails, so the page shows its own copy.
 * @param {string} toName
 * @param {string} text
 */
export function logOwnWhisper(toName, text) {
    const line = addSpeech('whisper to', toName, text);
    ownWhispers = [{ toName, line }, ...ownWhispers].slice(0, MAX_LINES);
}

/** The player has said something else, so the next refusal is about that. */
export function settleOwnWhispers() {
    ownWhispers = [];
}

/**
 * @param {string} toName empty when the refusal names nobody, as for a player who is muted
 * @param {string} reason
 */
export function markUndelivered(toName, reason) {
    const place = ownWhispers.findIndex(
        (it) => !toName || foldName(it.toName) === foldName(toName),
    );
    if (place < 0) return;
    const [{ line }] = ownWhispers.splice(place, 1);
    line.className = 'undelivered';
    line.firstChild?.replaceWith(make('span', 'scope', `not delivered (${reason}) to`));
}

/** @param {NonNullable<Message['social']>} notice */
function noteSocial({ event, group, player_name, guild_name }) {
    const name = scopeName(group);
    const words = {
        [SocialNoticeEvent.INVITED]: `invites you (type /${name} accept) to the`,
        [SocialNoticeEvent.JOINED]: 'joined the',
        [SocialNoticeEvent.LEFT]: 'left the',
        [SocialNoticeEvent.MEMBER]: 'is in your',
    }[event];
    if (words) note(quoted(player_name), ` ${words} ${name} `, quoted(guild_name));
}

/**
 * A game's own message. Its payload is shown if it is short, plain text.
 * @param {Client} client
 * @param {NonNullable<Message['call']>} call
 */
function noteCall(client, { caller_id, name, payload = new Uint8Array() }) {
    const text = new TextDecoder().decode(payload);
    const isText =
        payload.length <= MAX_SHOWN_PAYLOAD_BYTES &&
        text === printable(text) &&
        !text.includes('\ufffd');
    const caller = client.find(caller_id)?.name || `#${caller_id}`;
    addSpeech(name, caller, isText ? text : `${payload.length} bytes`);
}

/**
 * @param {Client} client
 * @param {Message} message
 */
export function logMessage(client, { chat, social, call }) {
    // An NPC with no greeting says an empty line.
    if (chat?.text) addSpeech(scopeName(chat.scope), chat.speaker_name, chat.text);
    if (social) noteSocial(social);
    if (call && call.name !== OFFER_CALL) noteCall(client, call);
}
