/** Which node runs which scene. A lone server has no nodes, and runs every scene. */
import { fetchJson } from './fetch.js';

/**
 * @typedef {object} Cluster as /cluster.json gives it
 * @property {string} node the one that served the page
 * @property {{ name: string, node: string | null, web_address: string | null }[]} scenes
 * @property {{ name: string, web_address: string }[]} nodes
 */

/** The socket of the server that served the page. */
export const HOME = new URL('ws', location.href).href.replace(/^http/, 'ws');

/** @type {Cluster | undefined} */
let cluster;

/** @param {string} name */
const placementOf = (name) => cluster?.scenes.find((each) => each.name === name);

export async function pollCluster() {
    const fresh = await fetchJson('cluster.json');
    // Without news, the nodes are still worth trying, but their scenes may have moved.
    cluster = fresh ?? (cluster && { ...cluster, scenes: [] });
}

export const homeNode = () => cluster?.node;

/** @type {(node: string | null | undefined, webAddress: string) => string} */
const socketOf = (node, webAddress) =>
    node === homeNode() ? HOME : `${new URL(HOME).protocol}//${webAddress}/ws`;

export const allNodes = () =>
    cluster?.nodes.map(({ name, web_address }) => socketOf(name, web_address)) ?? [];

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
    return web_address ? socketOf(node, web_address) : undefined;
}
