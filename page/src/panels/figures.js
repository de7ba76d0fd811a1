/** The live figures: what a player is sent, what plainer modes would send, and the server's load. */
import { homeNode, pollCluster } from '../cluster.js';
import { fetchJson } from '../fetch.js';
import { element, setText } from './dom.js';
import { meanRates, ratesOf, sum } from './rates.js';

/** @import { Client, Connection } from '../sightline/index.js' */
/** @import { Counters, Rates } from './rates.js' */

/** @typedef {{ atMs: number, receivedBytes: number, counters: Counters }} Sample */

export const POLL_MS = 1000;
const WINDOW_SAMPLES = 5;
/** Behind a proxy every request fails, so each failure doubles the wait, up to this. */
const SLOWEST_POLL_MS = 30_000;
const RATE_NAMES = /** @type {const} */ (['broadcast', 'aoi', 'sent']);
const UNKNOWN = '–';

/** @param {number} bytesS */
function formatRate(bytesS) {
    if (bytesS < 999.5) return `${Math.round(bytesS)} B/s`;
    return bytesS < 999_500
        ? `${(bytesS / 1e3).toPrecision(3)} kB/s`
        : `${(bytesS / 1e6).toPrecision(3)} MB/s`;
}

/**
 * @param {Rates | undefined} rates
 * @param {number} ticksPerS
 */
function showBars(rates, ticksPerS = 0) {
    const most = Math.max(1, ...Object.values(rates ?? {}).filter(Number.isFinite));
    for (const name of RATE_NAMES) {
        const bytes = rates?.[name] ?? NaN;
        setText(`rate-${name}`, Number.isFinite(bytes) ? formatRate(bytes * ticksPerS) : UNKNOWN);
        element(`bar-${name}`, HTMLElement).style.width = `${(100 * (bytes || 0)) / most}%`;
    }
    const saving = rates?.sent ? Math.round(rates.broadcast / rates.sent) : 0;
    const text = `${saving.toLocaleString('en')}× fewer bytes than broadcast`;
    setText('saving', saving >= 2 ? text : '');
}

export class Figures {
    /** @type {Sample[]} */
    #samples = [];
    #isPolling = false;
    #pause = { lengthMs: 0, endMs: 0 };

    /** Rates mean nothing across two connections, and old figures must not pass for new ones. */
    reset() {
        this.#samples = [];
        showBars(undefined);
        for (const id of ['rate-page', 'tick-time', 'players', 'others']) setText(id, UNKNOWN);
    }

    /**
     * The server counts the copies of an instanced scene together, so there is no count of one.
     * @param {Client} client
     */
    sceneEntityCount({ scene }) {
        if (scene.instance) return undefined;
        return this.#samples.at(-1)?.counters.scene_entities[scene.name];
    }

    /** @param {Connection} connection */
    async poll(connection) {
        const { client } = connection;
        if (!client || this.#isPolling || performance.now() < this.#pause.endMs) return;
        this.#isPolling = true;
        const counters = (await fetchJson('metrics.json'))?.counters;
        if (!counters || counters.cluster_nodes) await pollCluster();
        const lengthMs = counters
            ? 0
            : Math.min(2 * this.#pause.lengthMs || POLL_MS, SLOWEST_POLL_MS);
        this.#pause = { lengthMs, endMs: performance.now() + lengthMs };
        this.#isPolling = false;
        if (connection.client !== client) return;
        element('no-figures', HTMLElement).hidden = Boolean(counters);
        if (!counters) return this.reset();

        const { receivedBytes } = client.stats;
        const sample = { atMs: performance.now(), receivedBytes, counters };
        this.#samples = [...this.#samples, sample].slice(-WINDOW_SAMPLES);
        if (counters.ticks_total > this.#samples[0].counters.ticks_total)
            this.#show(client, this.#samples[0], sample);
    }

    /**
     * @param {Client} client
     * @param {Sample} first
     * @param {Sample} last
     */
    #show(client, first, last) {
        const { counters } = last;
        const seconds = (last.atMs - first.atMs) / 1000;
        const ticks = counters.ticks_total - first.counters.ticks_total;
        const ownBytes = last.receivedBytes - first.receivedBytes;
        const inView = client.entities.length;
        const inScene = this.sceneEntityCount(client) || NaN;
        const readings = this.#samples.map((each) => each.counters);
        const rates = client.scene.own_id
            ? ratesOf({ sent: ownBytes / ticks, inView, inScene }, readings)
            : meanRates(readings);
        showBars(rates, ticks / seconds);

        const busyS = sum(counters.tick_phase_seconds_total);
        const tickMs = (1000 * (busyS - sum(first.counters.tick_phase_seconds_total))) / ticks;
        const { player, monster, npc } = counters.entities;
        setText('rate-page', formatRate(ownBytes / seconds));
        setText(
            'tick-time',
            `${tickMs.toFixed(1)} of ${Math.round(1000 / client.welcome.tick_hz)} ms`,
        );
        setText('server-name', homeNode() ? `Node ${homeNode()}` : 'Server');
        setText('players', player);
        setText('others', monster + npc);
    }
}
