/** Who the player is: a name and a key, which this browser keeps, or a token from the address. */

const KEY_BYTES = 32;

/**
 * Storage is read once, so each tab keeps its own name. A browser may also refuse it altogether.
 * @type {Map<string, string>}
 */
const inThisTab = new Map();

/**
 * @param {string} item
 * @param {string} value
 */
function keep(item, value) {
    inThisTab.set(item, value);
    withStorage((storage) => storage.setItem(item, value));
    return value;
}

/**
 * @param {string} item
 * @param {() => string} makeUp
 */
function recall(item, makeUp) {
    return (
        inThisTab.get(item) ??
        keep(item, withStorage((storage) => storage.getItem(item)) ?? makeUp())
    );
}

/**
 * @template T
 * @param {(storage: Storage) => T} use
 */
function withStorage(use) {
    try {
        return use(localStorage);
    } catch {
        return undefined;
    }
}

/** @param {string} name which the server has accepted, so that the next visit may use it */
export const keepName = (name) => keep('sightline.name', name);

/** An account system links to `#play?token=...`. The token is kept out of the history. */
export function takeTokenFromAddress() {
    const [view, query] = location.hash.split('?');
    const token = new URLSearchParams(query).get('token');
    if (!token) return;
    inThisTab.set('sightline.token', token);
    history.replaceState(undefined, '', view);
}

/**
 * A first visit makes up a name and a key. One key serves every name that this browser claims.
 * @returns {import('./sightline/index.js').Login}
 */
export function ownLogin() {
    const token = inThisTab.get('sightline.token');
    if (token) return { token };
    const name = recall('sightline.name', () => `guest-${Math.random().toString(36).slice(2, 7)}`);
    const key = recall('sightline.key', () =>
        crypto.getRandomValues(new Uint8Array(KEY_BYTES)).join(),
    );
    return { name, key: Uint8Array.from(key.split(','), Number) };
}
