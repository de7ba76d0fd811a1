/** The line in which a player says something, joins a group, or sends a request. */
import { Scope, SocialIntentAction } from '../sightline/index.js';
import { element, releaseFocus } from './dom.js';
import { logOwnWhisper, note, scopeName, settleOwnWhispers } from './log.js';
import { notify } from './notice.js';
import { printable } from './words.js';

/** @import { Client, Connection, Value } from '../sightline/index.js' */

const COMMAND_HELP =
    'Type /party, /guild or /friends, then invite NAME, accept or leave. ' +
    "/guild found NAME starts one. /ask NAME VALUE... sends a request to the game's scripts.";
const GROUPS = new Map([
    ['party', Scope.SCOPE_PARTY],
    ['guild', Scope.SCOPE_GUILD],
    ['friends', Scope.SCOPE_FRIENDS],
]);
const ACTIONS = new Map(Object.entries(SocialIntentAction));

/**
 * @param {string} word
 * @returns {Value}
 */
function toValue(word) {
    if (word === 'true' || word === 'false') return word === 'true';
    return Number.isFinite(Number(word)) ? Number(word) : word;
}

/**
 * @param {Client} client
 * @param {string} line without its slash
 */
function runCommand(client, line) {
    const [command, second = '', ...rest] = line.split(/ +/);
    if (command === 'ask' && second) return client.request(second, ...rest.map(toValue));
    const group = GROUPS.get(command);
    const action = ACTIONS.get(second.toUpperCase());
    if (group !== undefined && action !== undefined)
        return client.social(action, group, line.replace(/^\S+ +\S+ */, ''));
    note(COMMAND_HELP);
    return true;
}

/**
 * @param {Client} client
 * @param {string} line
 * @param {number} scope
 * @param {string} toName
 * @returns {boolean} false when it came too fast
 */
function sendLine(client, line, scope, toName) {
    if (line.startsWith('/')) return runCommand(client, line.slice(1));
    if (scope !== Scope.SCOPE_WHISPER) {
        settleOwnWhispers();
        return client.say(scope, line);
    }
    if (!toName) throw new RangeError('a whisper needs a name beside it');
    const isSent = client.say(scope, line, toName);
    if (isSent) logOwnWhisper(toName, line);
    return isSent;
}

/**
 * A line that could not be sent stays where it was typed.
 * @param {Connection} connection
 * @param {AbortSignal} signal ends it
 */
export function listenToChatLine(connection, signal) {
    const line = element('line', HTMLInputElement);
    const scopes = element('scope', HTMLSelectElement);
    const listener = element('listener', HTMLInputElement);
    scopes.replaceChildren(
        ...Object.values(Scope).map((scope) => new Option(scopeName(scope), String(scope))),
    );
    line.value = listener.value = '';
    listener.hidden = true;
    scopes.onchange = () => {
        listener.hidden = Number(scopes.value) !== Scope.SCOPE_WHISPER;
    };

    /** @param {Event} event */
    const onSubmit = (event) => {
        event.preventDefault();
        const { client } = connection;
        const [text, toName] = [printable(line.value), printable(listener.value)];
        try {
            if (text && !(client && sendLine(client, text, Number(scopes.value), toName)))
                return notify('Not sent. Wait a moment, and try again.');
        } catch (error) {
            if (error instanceof RangeError) return notify(`Not sent: ${error.message}.`);
            throw error;
        }
        line.value = '';
        releaseFocus();
    };
    element('chat', HTMLFormElement).addEventListener('submit', onSubmit, { signal });
}
