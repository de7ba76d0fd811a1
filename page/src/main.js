/** Wires the page: one connection at a time, feeding the stage, the panels and the open view. */
import { allNodes, HOME } from './cluster.js';
import { Stage } from './draw/stage.js';
import { keepName, ownLogin, takeTokenFromAddress } from './identity.js';
import { showCard, showTarget } from './panels/card.js';
import { element, releaseFocus, setText } from './panels/dom.js';
import { Figures, POLL_MS } from './panels/figures.js';
import { clearLog, logMessage, note } from './panels/log.js';
import { clearNotice, notify } from './panels/notice.js';
import { clearCrossings, listCrossing, showCounts, showSceneName } from './panels/sight.js';
import { printable } from './panels/words.js';
import { PlayView } from './play.js';
import { Connection, Reason } from './sightline/index.js';
import { WatchView } from './watch.js';

/** @import { Bye, Client, ConnectionEvent, Login } from './sightline/index.js' */

const stage = new Stage();
const figures = new Figures();
const nameField = element('name', HTMLInputElement);

/** @type {{ connection: Connection, view: PlayView | WatchView, ending: AbortController }} */
let visit;
/** @type {Connection | undefined} under a new name, until the server has accepted or refused it */
let candidate;
let viewerId = 0;
/** In a new scene, or through new eyes, everything changes level without having moved. */
let isFreshView = false;

/** @param {Login} login */
function connect(login) {
    const connection = new Connection(HOME, login, { otherNodes: allNodes });
    return connection.onAny((event, client) => {
        if (connection === candidate && event.type !== 'redirect')
            settleCandidate(connection, login, event);
        if (connection === visit.connection) onEvent(event, client);
    });
}

/**
 * @param {Connection} connection
 * @param {Login} login
 */
function beginVisit(connection, login) {
    visit?.connection.close();
    visit?.ending.abort();
    const isPlaying = !('spectator' in login);
    const ending = new AbortController();
    const view = new (isPlaying ? PlayView : WatchView)(stage, connection, ending.signal);
    visit = { connection, view, ending };
    stage.input = view;
    document.body.className = isPlaying ? 'playing' : 'watching';
    element('login', HTMLElement).hidden = !('name' in login);
    nameField.value = 'name' in login ? login.name : '';
    // What was said to one player is not for the next.
    clearLog();
    clearNotice();
    element('death', HTMLElement).hidden = true;
}

/** The address says which view, so that it can be reloaded and linked to. */
function openView() {
    takeTokenFromAddress();
    candidate?.close();
    candidate = undefined;
    /** @type {Login} */
    const login = location.hash === '#play' ? ownLogin() : { spectator: true };
    beginVisit(connect(login), login);
    showStatus('connecting', 'Connecting…');
}

/**
 * The old name stays logged in until the new one is, so a refusal costs the player nothing.
 * @param {Connection} connection
 * @param {Login} login
 * @param {ConnectionEvent} event its first
 */
function settleCandidate(connection, login, event) {
    candidate = undefined;
    if (event.type !== 'end') {
        if ('name' in login) keepName(login.name);
        return beginVisit(connection, login);
    }
    connection.close();
    notify(`Not logged in under that name: ${event.bye.detail || 'the server did not answer'}.`);
    const kept = ownLogin();
    nameField.value = 'name' in kept ? kept.name : '';
}

/**
 * @param {'connecting' | 'connected' | 'lost' | 'ended'} state
 * @param {string} text
 */
function showStatus(state, text) {
    document.body.dataset.link = state;
    setText('status-text', text);
}

/**
 * @param {ConnectionEvent} event
 * @param {Client} client
 */
function onEvent(event, client) {
    stage.onEvent(event, client);
    visit.view.onEvent(event, client);
    if ('to' in event && !isFreshView) {
        stage.effects.showCrossing(client, event);
        listCrossing(event);
    }
    if (event.type === 'welcome') onWelcome(client);
    if (event.type === 'message') logMessage(client, event.message);
    if (event.type === 'scene' || (event.type === 'view' && event.view.entity_id !== viewerId)) {
        viewerId = client.view.entity_id;
        isFreshView = true;
        clearCrossings();
    }
    if (event.type === 'frame') {
        isFreshView = false;
        showSceneName(client.scene);
        showCounts(client, figures.sceneEntityCount(client));
        element('behind', HTMLElement).hidden = !client.behind;
    }
    if (event.type === 'end') onEnd(event.bye, event.willRetry);
}

/** @param {Client} client */
function onWelcome({ welcome }) {
    showStatus('connected', '');
    // A spectator's own `movement` is the same in every mode.
    document.body.toggleAttribute('data-broadcast', welcome.sync_mode === 'broadcast');
    setText('sync-mode', welcome.sync_mode);
    figures.reset();
    figures.poll(visit.connection);
}

/**
 * @param {Bye} bye
 * @param {boolean} willRetry
 */
function onEnd({ reason, detail }, willRetry) {
    if (willRetry) {
        showStatus('lost', `The server is gone${detail && ` (${detail})`}. Reconnecting…`);
    } else if (reason !== Reason.REASON_NOT_ALLOWED) {
        showStatus('ended', `Disconnected: ${detail}.`);
    } else if (location.hash) {
        showStatus('ended', 'Watching shows everything, so this server needs --allow-spectators.');
    } else {
        history.replaceState(undefined, '', '#play');
        openView();
        note('This server takes no spectators, so you are a player.');
    }
}

function draw() {
    requestAnimationFrame(draw);
    const { client } = visit.connection;
    const nowMs = performance.now();
    if (client) {
        stage.draw(client, nowMs);
        visit.view.draw(client, nowMs);
    }
    // The target has a card already, and a second one would cover the fight.
    const pointed = stage.entityNear(stage.pointer);
    showCard(client, pointed?.id === stage.targetId ? undefined : pointed, stage.pointer, nowMs);
    showTarget(client, client?.find(stage.targetId), nowMs);
}

addEventListener('hashchange', openView);
element('to-play', HTMLElement).onclick = releaseFocus;
element('retry', HTMLElement).onclick = openView;
element('untarget', HTMLElement).onclick = () => (stage.targetId = 0);
element('login', HTMLFormElement).onsubmit = (event) => {
    event.preventDefault();
    releaseFocus();
    candidate?.close();
    candidate = connect({ ...ownLogin(), name: printable(nameField.value) });
};
openView();
setInterval(() => figures.poll(visit.connection), POLL_MS);
requestAnimationFrame(draw);
