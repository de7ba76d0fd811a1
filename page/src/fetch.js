const PATIENCE_MS = 10_000;

/**
 * @param {string} path
 * @returns {Promise<any>} undefined after any failure
 */
export const fetchJson = (path) =>
    fetch(path, { signal: AbortSignal.timeout(PATIENCE_MS) })
        .then((reply) => (reply.ok ? reply.json() : undefined))
        .catch(() => undefined);
