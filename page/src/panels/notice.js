/** One line over the picture, for a moment. Each replaces the last, so none can bury the chat. */
import { element } from './dom.js';

const LEAST_SHOWN_MS = 2500;
const MS_PER_CHARACTER = 50;

export function clearNotice() {
    element('notice', HTMLElement).replaceChildren();
}

/** @param {(Node | string)[]} parts */
export function notify(...parts) {
    const notice = element('notice', HTMLElement);
    notice.replaceChildren(...parts);
    for (const earlier of notice.getAnimations()) earlier.cancel();
    const shownMs = LEAST_SHOWN_MS + MS_PER_CHARACTER * notice.innerText.length;
    notice.animate({ opacity: [1, 1, 0], offset: [0, 0.9, 1] }, shownMs);
}
