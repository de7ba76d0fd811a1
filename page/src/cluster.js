/** Which node runs which scene. A lone server has no nodes, and runs every scene. */
import { fetchJson } from './fetch.js';

/**
 * @typedef {object} Cluster as /cluster.json gives it
 * @property {string} node the one that served the page
 * @property {{ name: string, node: string | null, web_address: string | null }[]} scenes
 */

/** The socket of the server that served the page. */
export const HOME = new URL('ws', location.href).href.replace(/^http/, 'ws');

/** @type {Cluster | undefined} */
let cluster;

/** @param {string} name */
const placementOf = (name) => cluster?.scenes.find((each) => each.name === name);

export async function pollCluster() {
    cluster = (await fetchJson('cluster.json')) ?? cluster;
}

export const homeNode = () => cluster?.node;

/** @param {string} sceneName */
export function withNode(sceneName) {
    const node = placementOf(sceneName)?.node;
    return node ? `${sceneName} (node ${node})` : sceneName;
}

/**
 * @param {string} sceneName
 * @returns {string | undefined} none while no node runs it
 */
export function addressOfScene(sceneName) {
    const { node, web_address } = placementOf(sceneName) ?? {};
    if (!web_address) return undefined;
    return node === homeNode() ? HOME : `${new URL(HOME).protocol}//${web_address}/ws`;
}
