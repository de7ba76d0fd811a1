/** Wires the page: one link at a time, feeding the stage, the panels and the open view. */
import { keepName, ownIdentity, tryName } from './client/identity.js';
import { Link } from './client/link.js';
import { Stage } from './draw/stage.js';
import { Reason } from './generated/protocol.js';
import { logMessage, note, printable } from './panels/chat.js';
import { element, releaseFocus, setText } from './panels/dom.js';
import { Figures, POLL_MS } from './panels/figures.js';
import { clearCrossings, listCrossings, showCard, showCounts } from './panels/sight.js';
import { PlayView } from './play.js';
import { WatchView } from './watch.js';

/** @import { Crossing, Mirror } from './client/mirror.js' */
/** @import { Bye, Frame } from './generated/protocol.js' */

const stage = new Stage();
const figures = new Figures();
const nameField = element('name', HTMLInputElement);
let visit = openView();
let viewerId = 0;

/** The address says which view, so that it can be reloaded and linked to. */
function openView() {
    const isPlaying = location.hash === '#play';
    const player = isPlaying ? ownIdentity() : undefined;
    document.body.className = isPlaying ? 'playing' : 'watching';
    nameField.value = player?.name ?? '';
    showStatus('connecting', 'Connecting…');

    const ending = new AbortController();
    const link = new Link(player, { onFrame, onEnd });
    return {
        link,
        ending,
        view: new (isPlaying ? PlayView : WatchView)(stage, link, ending.signal),
    };
}

function reopenView() {
    visit.link.close();
    visit.ending.abort();
    visit = openView();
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
 * @param {Mirror} mirror
 * @param {Frame} frame
 * @param {Crossing[]} crossings
 */
function onFrame(mirror, frame, crossings) {
    if (frame.welcome) {
        showStatus('connected', '');
        if (visit.view instanceof PlayView) keepName();
        figures.reset();
        figures.poll(visit.link);
    }
    stage.onFrame(mirror, frame);
    visit.view.onFrame(mirror, frame);
    for (const message of frame.messages) logMessage(mirror, message);

    // In a new scene, or through new eyes, everything changes level without having moved.
    if (frame.scene || mirror.view.entity_id !== viewerId) {
        viewerId = mirror.view.entity_id;
        setText('scene-name', mirror.scene.name);
        clearCrossings();
    } else {
        for (const crossing of crossings) stage.effects.showCrossing(mirror, crossing);
        listCrossings(crossings);
    }
    showCounts(mirror, figures.sceneEntityCount(mirror));
    element('behind', HTMLElement).hidden = !mirror.behind;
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
        note('This server takes no spectators, so you are a player.');
        location.replace('#play');
    }
}

/** @param {number} nowMs */
function draw(nowMs) {
    requestAnimationFrame(draw);
    const { mirror } = visit.link;
    if (mirror) stage.draw(mirror, nowMs);
    showCard(mirror && stage.entityUnderPointer(), stage.pointer);
}

addEventListener('hashchange', reopenView);
element('to-play', HTMLElement).onclick = releaseFocus;
element('retry', HTMLElement).onclick = reopenView;
element('login', HTMLFormElement).onsubmit = (event) => {
    event.preventDefault();
    tryName(printable(nameField.value));
    releaseFocus();
    reopenView();
};
setInterval(() => figures.poll(visit.link), POLL_MS);
requestAnimationFrame(draw);
