/** The live figures: what a player is sent, what plainer modes would send, and the server's load. */
import { element, setText } from './dom.js';

/** @import { Link } from '../client/link.js' */
/** @import { Mirror } from '../client/mirror.js' */

/**
 * @typedef {object} Counters those of /metrics.json that we use
 * @property {number} ticks_total
 * @property {Record<string, number>} tick_phase_seconds_total
 * @property {Record<string, number>} entities
 * @property {Record<string, number>} scene_entities
 * @property {Record<string, number>} sync_bytes_total
 * @property {number} sync_spectator_bytes_total
 * @property {number} sync_full_state_bytes
 * @property {number} sync_players
 * @property {number} visible_pairs
 * @property {number} scene_pairs
 */

/** @typedef {{ atMs: number, receivedBytes: number, counters: Counters }} Sample */
/** @typedef {{ sentBytesS: number, inView: number, inScene: number }} Load on one player */

export const POLL_MS = 1000;
const WINDOW_SAMPLES = 5;

/** @param {Record<string, number>} byLabel */
const sum = (byLabel) => Object.values(byLabel).reduce((total, value) => total + value, 0);

/** @param {number} bytesS */
function formatRate(bytesS) {
    if (bytesS < 999.5) return `${Math.round(bytesS)} B/s`;
    return bytesS < 999_500
        ? `${(bytesS / 1e3).toPrecision(3)} kB/s`
        : `${(bytesS / 1e6).toPrecision(3)} MB/s`;
}

/**
 * @param {Load} load
 * @param {number} fullStateBytesS what the plain modes spend on one entity
 */
function showBars({ sentBytesS, inView, inScene }, fullStateBytesS) {
    const rates = {
        broadcast: inScene * fullStateBytesS,
        aoi: inView * fullStateBytesS,
        sent: sentBytesS,
    };
    const most = Math.max(1, ...Object.values(rates));
    for (const [name, bytesS] of Object.entries(rates)) {
        setText(`rate-${name}`, formatRate(bytesS));
        element(`bar-${name}`, HTMLElement).style.width = `${(100 * bytesS) / most}%`;
    }
    const saving = rates.broadcast / sentBytesS;
    const isSaving = Number.isFinite(saving) && saving >= 2;
    setText(
        'saving',
        isSaving ? `${Math.round(saving).toLocaleString('en')}× fewer bytes than broadcast` : '',
    );
}

export class Figures {
    /** @type {Sample[]} */
    #samples = [];
    #isPolling = false;

    /** Rates mean nothing across two connections. */
    reset() {
        this.#samples = [];
    }

    /** @param {Mirror} mirror */
    sceneEntityCount({ scene }) {
        return this.#samples.at(-1)?.counters.scene_entities[scene.name] ?? 0;
    }

    /** @param {Link} link */
    async poll(link) {
        const { mirror } = link;
        if (!mirror || this.#isPolling) return;
        this.#isPolling = true;
        // When the server has gone, it is the link that says so.
        const reply = await fetch('metrics.json')
            .then((each) => each.json())
            .catch(() => undefined);
        this.#isPolling = false;
        if (!reply || link.mirror !== mirror) return;

        const sample = {
            atMs: performance.now(),
            receivedBytes: link.receivedBytes,
            counters: reply.counters,
        };
        this.#samples = [...this.#samples, sample].slice(-WINDOW_SAMPLES);
        if (this.#samples.length > 1) this.#show(mirror, this.#samples[0], sample);
    }

    /**
     * @param {Mirror} mirror
     * @param {Sample} first
     * @param {Sample} last
     */
    #show(mirror, first, last) {
        const { counters } = last;
        const seconds = (last.atMs - first.atMs) / 1000;
        /** @param {(counters: Counters) => number} read */
        const rise = (read) => read(counters) - read(first.counters);

        const ownBytesS = (last.receivedBytes - first.receivedBytes) / seconds;
        const ownLoad = {
            sentBytesS: ownBytesS,
            inView: mirror.table.length,
            inScene: this.sceneEntityCount(mirror),
        };
        const players = Math.max(1, counters.sync_players);
        const playerBytes = rise(
            (each) => sum(each.sync_bytes_total) - each.sync_spectator_bytes_total,
        );
        const meanLoad = {
            sentBytesS: playerBytes / seconds / players,
            inView: (counters.visible_pairs + counters.sync_players) / players,
            inScene: counters.scene_pairs / players,
        };
        const { tick_hz, sync_mode } = mirror.welcome;
        const ticks = rise((each) => each.ticks_total);
        showBars(
            mirror.scene.own_id ? ownLoad : meanLoad,
            (counters.sync_full_state_bytes * ticks) / seconds,
        );

        const busyMs = 1000 * rise((each) => sum(each.tick_phase_seconds_total));
        const tickMs = busyMs / Math.max(1, ticks);
        setText('sync-mode', sync_mode);
        setText('rate-page', formatRate(ownBytesS));
        setText('tick-time', `${tickMs.toFixed(1)} of ${Math.round(1000 / tick_hz)} ms`);
        setText('players', counters.entities.player);
        setText('others', sum(counters.entities) - counters.entities.player);
    }
}
