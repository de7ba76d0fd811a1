/** The log of what was said, and the line in which a player says something or joins a group. */
import { enumWords, MAX_CHAT_BYTES, MAX_NAME_BYTES, utf8 } from '../client/wire.js';
import {
    RefusalCause,
    Scope,
    SocialIntentAction,
    SocialNoticeEvent,
} from '../generated/protocol.js';
import { element, make, quoted, releaseFocus } from './dom.js';

/** @import { Mirror } from '../client/mirror.js' */
/** @import { Intent, Message, Refusal, SocialNotice } from '../generated/protocol.js' */

const MAX_LINES = 100;
/** This near to its end, the log follows new lines. */
const END_PIXELS = 16;
const COMMAND_HELP =
    'Type /party, /guild or /friends, then invite NAME, accept or leave. /guild found NAME starts one.';
const GROUPS = new Map([
    ['party', Scope.SCOPE_PARTY],
    ['guild', Scope.SCOPE_GUILD],
    ['friends', Scope.SCOPE_FRIENDS],
]);
const ACTIONS = new Map(Object.entries(SocialIntentAction));

/** @param {number} scope */
const scopeName = (scope) => enumWords(Scope, scope, 'SCOPE_');

/**
 * The server hangs up on control characters, and a paste may hold some.
 * @param {string} text
 */
export const printable = (text) => text.replace(/[\p{Cc}\p{Zl}\p{Zp}]/gu, ' ').trim();

/**
 * @param {string} className
 * @param {(Node | string)[]} parts
 */
function addLine(className, ...parts) {
    const log = element('log', HTMLElement);
    const isReadingBack = log.scrollHeight - log.scrollTop - log.clientHeight > END_PIXELS;
    log.append(make('li', className, ...parts));
    if (log.children.length > MAX_LINES) log.firstChild?.remove();
    if (!isReadingBack) log.scrollTop = log.scrollHeight;
}

/** @param {(Node | string)[]} parts */
export const note = (...parts) => addLine('note', ...parts);

/**
 * @param {string} scope
 * @param {string} name
 * @param {string} text
 */
function addSpeech(scope, name, text) {
    addLine('', make('span', 'scope', scope), ' ', make('b', '', quoted(name)), ' ', quoted(text));
}

/** @param {SocialNotice} notice */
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

/** @param {Refusal} refusal */
function noteRefusal({ cause }) {
    const help = cause === RefusalCause.NOT_A_MEMBER ? COMMAND_HELP : '';
    note(`Refused: ${enumWords(RefusalCause, cause)}. ${help}`);
}

/**
 * @param {Mirror} mirror
 * @param {Message} message
 */
export function logMessage({ scene }, { chat, social, refusal, death, call }) {
    if (chat) addSpeech(scopeName(chat.scope), chat.speaker_name, chat.text);
    if (social) noteSocial(social);
    if (refusal) noteRefusal(refusal);
    if (call)
        note(quoted(call.name), ` from #${call.caller_id}, ${call.payload?.length ?? 0} bytes`);
    if (death && death.subject_id === scene.own_id) note('You died, and will be back in a moment.');
}

/**
 * @param {string} line
 * @param {number} scope
 * @param {string} toName
 * @returns {Intent | string} the intent, or what is wrong
 */
function parseLine(line, scope, toName) {
    const nameTooLong = `A name is at most ${MAX_NAME_BYTES} bytes.`;
    if (line.startsWith('/')) {
        const [groupWord, actionWord = '', ...nameWords] = line.slice(1).split(' ');
        const group = GROUPS.get(groupWord);
        const action = ACTIONS.get(actionWord.toUpperCase());
        const name = utf8(nameWords.join(' ').trim());
        if (group === undefined || action === undefined) return COMMAND_HELP;
        return name.length > MAX_NAME_BYTES ? nameTooLong : { social: { group, action, name } };
    }
    const say = { scope, text: utf8(line), to_name: utf8(toName) };
    if (say.text.length > MAX_CHAT_BYTES) return `A line is at most ${MAX_CHAT_BYTES} bytes.`;
    return say.to_name.length > MAX_NAME_BYTES ? nameTooLong : { say };
}

/**
 * A line that could not be sent stays where it was typed.
 * @param {(intent: Intent) => boolean} send
 * @param {AbortSignal} signal ends it
 */
export function listenToChatLine(send, signal) {
    const line = element('line', HTMLInputElement);
    const scopes = element('scope', HTMLSelectElement);
    const listener = element('listener', HTMLInputElement);
    scopes.replaceChildren(
        ...Object.values(Scope).map((scope) => new Option(scopeName(scope), String(scope))),
    );
    listener.hidden = true;
    scopes.onchange = () => {
        listener.hidden = Number(scopes.value) !== Scope.SCOPE_WHISPER;
    };

    /** @param {string} text */
    const speak = (text) => {
        const toName = listener.hidden ? '' : printable(listener.value);
        const intent = parseLine(text, Number(scopes.value), toName);
        if (typeof intent === 'string') return note(intent);
        if (!send(intent)) return note('Not sent. Wait a moment, and try again.');
        if (intent.say && toName) addSpeech('whisper to', toName, text);
        line.value = '';
        releaseFocus();
    };
    /** @param {Event} event */
    const onSubmit = (event) => {
        event.preventDefault();
        if (printable(line.value)) speak(printable(line.value));
        else releaseFocus();
    };
    element('chat', HTMLFormElement).addEventListener('submit', onSubmit, { signal });
}
