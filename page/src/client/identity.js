/** The player's name and key, which this browser keeps. */

const KEY_BYTES = 32;

/** What we have when the browser refuses us its storage. */
const forThisVisit = new Map();

/**
 * @param {string} item
 * @param {string} value
 */
function keep(item, value) {
    try {
        localStorage.setItem(item, value);
    } catch {
        forThisVisit.set(item, value);
    }
    return value;
}

/**
 * @param {string} item
 * @returns {string | null | undefined}
 */
function recall(item) {
    try {
        return forThisVisit.get(item) ?? localStorage.getItem(item);
    } catch {
        return undefined;
    }
}

/** @param {string} name */
export const keepName = (name) => keep('sightline.name', name);

/** A first visit makes both up. One key serves every name that this browser claims. */
export function ownIdentity() {
    const name =
        recall('sightline.name') ?? keepName(`guest-${Math.random().toString(36).slice(2, 7)}`);
    const key =
        recall('sightline.key') ??
        keep('sightline.key', crypto.getRandomValues(new Uint8Array(KEY_BYTES)).join());
    return { name, key: Uint8Array.from(key.split(','), Number) };
}
