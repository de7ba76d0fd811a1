/** The page's only ways into the document. Text goes in as text, never as markup. */

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} type
 */
export function element(id, type) {
    const found = document.getElementById(id);
    if (!(found instanceof type)) throw new Error(`the page has no ${type.name} called ${id}`);
    return found;
}

/**
 * @param {string} id
 * @param {string | number} text
 */
export function setText(id, text) {
    const node = element(id, HTMLElement);
    const written = typeof text === 'number' ? text.toLocaleString('en') : text;
    if (node.textContent !== written) node.textContent = written;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {(Node | string)[]} children
 */
export function make(tag, className, ...children) {
    const node = document.createElement(tag);
    node.className = className;
    node.append(...children);
    return node;
}

/**
 * Another's words, whose direction marks must not reorder ours.
 * @param {string} text
 */
export const quoted = (text) => make('bdi', '', text);

/** Gives the keyboard back to the game, which a link or a form's button would keep it from. */
export function releaseFocus() {
    if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
}
