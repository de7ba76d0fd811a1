/** The player's name and key, which this browser keeps. */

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

/** @param {string} name for this tab alone, until keepName() */
export const tryName = (name) => inThisTab.set('sightline.name', name);

/** The server has accepted this tab's name, so the next visit may use it. */
export const keepName = () => keep('sightline.name', ownIdentity().name);

/** A first visit makes both up. One key serves every name that this browser claims. */
export function ownIdentity() {
    const name = recall('sightline.name', () => `guest-${Math.random().toString(36).slice(2, 7)}`);
    const key = recall('sightline.key', () =>
        crypto.getRandomValues(new Uint8Array(KEY_BYTES)).join(),
    );
    return { name, key: Uint8Array.from(key.split(','), Number) };
}
