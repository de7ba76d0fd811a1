/** One line over the picture, for a moment. Each replaces the last, so none can bury the chat. */
import { element } from './dom.js';

const LEAST_SHOWN_MS = 2500;
const MS_PER_CHARACTER = 50;

let timer = 0;

export function clearNotice() {
    clearTimeout(timer);
    element('notice', HTMLElement).replaceChildren();
}

/** @param {(Node | string)[]} parts */
export function notify(...parts) {
    clearNotice();
    const notice = element('notice', HTMLElement);
    notice.append(...parts);
    timer = setTimeout(clearNotice, LEAST_SHOWN_MS + MS_PER_CHARACTER * notice.innerText.length);
}
