/** What a player is sent, and what plainer modes would send it, from readings of the counters. */

/**
 * @typedef {object} Counters those of /metrics.json that we use
 * @property {number} ticks_total
 * @property {Record<string, number>} tick_phase_seconds_total
 * @property {Record<string, number>} entities
 * @property {Record<string, number>} scene_entities
 * @property {Record<string, number>} sync_bytes_total
 * @property {number} sync_spectator_bytes_total
 * @property {number} sync_full_state_bytes
 * @property {number} sync_scene_state_bytes
 * @property {number} sync_players
 * @property {number} sync_player_ticks_total
 * @property {number} visible_pairs_total
 * @property {number} scene_pairs_total
 * @property {number} [cluster_nodes]
 */

/** @typedef {{ broadcast: number, aoi: number, sent: number }} Rates in bytes a tick, or NaN */

/** Of a frame's length and tick. */
const FRAME_BYTES = 5;

/** @param {Record<string, number>} byLabel */
export const sum = (byLabel) => Object.values(byLabel).reduce((total, value) => total + value, 0);

/**
 * A state is shorter while its entity stands, so each reading has its own size. It counts by its
 * number of players.
 * @param {Counters[]} readings
 * @param {'sync_scene_state_bytes' | 'sync_full_state_bytes'} name
 */
const meanSize = (readings, name) =>
    readings.reduce((total, each) => total + each[name] * each.sync_players, 0) /
    readings.reduce((total, each) => total + (each[name] ? each.sync_players : 0), 0);

/**
 * @param {{ sent: number, inView: number, inScene: number }} load of one player in one tick
 * @param {Counters[]} readings
 * @returns {Rates}
 */
export const ratesOf = ({ sent, inView, inScene }, readings) => ({
    broadcast: FRAME_BYTES + inScene * meanSize(readings, 'sync_scene_state_bytes'),
    aoi: FRAME_BYTES + inView * meanSize(readings, 'sync_full_state_bytes'),
    sent,
});

/**
 * Everything is divided by the ticks that players spent online between the readings, so it stays
 * right while they come and go.
 * @param {Counters[]} readings oldest first
 * @returns {Rates | undefined} none without players
 */
export function meanRates(readings) {
    const [first, last] = [readings[0], readings[readings.length - 1]];
    const playerTicks = last.sync_player_ticks_total - first.sync_player_ticks_total;
    if (!playerTicks) return undefined;
    /** @param {(counters: Counters) => number} read */
    const mean = (read) => (read(last) - read(first)) / playerTicks;
    const load = {
        sent: mean((each) => sum(each.sync_bytes_total) - each.sync_spectator_bytes_total),
        inView: 1 + mean((each) => each.visible_pairs_total),
        inScene: mean((each) => each.scene_pairs_total),
    };
    return ratesOf(load, readings);
}
