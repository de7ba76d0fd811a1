/** Who the player is: a name and a key, which this browser keeps, or a token from the address. */

const KEY_BYTES = 32;

/**
 * Storage is read once, so each tab keeps its own name. A browser may also refuse it altogether.
 * @type {Map<string, string>}
 */
const inThisTab = new Map();

let token = withStorage((storage) => storage.getItem('sightline.token'), 'sessionStorage');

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
 * @param {'localStorage' | 'sessionStorage'} [kind]
 */
function withStorage(use, kind = 'localStorage') {
    try {
        return use(window[kind]);
    } catch {
        return undefined;
    }
}

/** @param {string} name which the server has accepted, so that the next visit may use it */
export const keepName = (name) => keep('sightline.name', name);

/** An account system links to `#play?token=...`. It stays out of the history, and ends with the tab. */
export function takeTokenFromAddress() {
    const [view, query] = location.hash.split('?');
    const given = new URLSearchParams(query).get('token');
    if (!given) return;
    token = given;
    withStorage((storage) => storage.setItem('sightline.token', given), 'sessionStorage');
    history.replaceState(undefined, '', view);
}

/**
 * A first visit makes up a name and a key. One key serves every name that this browser claims.
 * @returns {import('./sightline/index.js').Login}
 */
export function ownLogin() {
    if (token) return { token };
    const name = recall('sightline.name', () => `guest-${Math.random().toString(36).slice(2, 7)}`);
    const key = recall('sightline.key', () =>
        crypto.getRandomValues(new Uint8Array(KEY_BYTES)).join(),
    );
    return { name, key: Uint8Array.from(key.split(','), Number) };
}
