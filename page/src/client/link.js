/** A connection that logs in, stays within the server's limits, and comes back when it is lost. */
import { Reason } from '../generated/protocol.js';
import { Mirror } from './mirror.js';
import { encodeMessage, FrameReader, PROTOCOL_VERSION, utf8 } from './wire.js';

/** @import { Bye, ClientMessage, Frame } from '../generated/protocol.js' */
/** @import { Crossing } from './mirror.js' */

/**
 * @typedef {object} LinkListener
 * @property {(mirror: Mirror, frame: Frame, crossings: Crossing[]) => void} onFrame
 * @property {(bye: Bye, willRetry: boolean) => void} onEnd
 */

const PING_AFTER_MS = 20_000;
const SILENCE_LIMIT_MS = 15_000; // heartbeats come every 4 s
const FIRST_RETRY_MS = 500;
const SLOWEST_RETRY_MS = 5000;

/** After any other reason, trying again would be refused again, or would oust another window. */
const PASSING_REASONS = [
    Reason.REASON_CLOSED,
    Reason.REASON_SHUTDOWN,
    Reason.REASON_LOGIN_TIMEOUT,
    Reason.REASON_IDLE,
    Reason.REASON_TOO_SLOW,
];

/** A token bucket. */
class Allowance {
    #spent = 0;
    #asOfMs = 0;

    /**
     * @param {number} perSecond
     * @param {number} burst
     */
    constructor(perSecond, burst) {
        this.perSecond = perSecond;
        this.burst = burst;
    }

    spend() {
        const nowMs = performance.now();
        this.#spent = Math.max(0, this.#spent - ((nowMs - this.#asOfMs) / 1000) * this.perSecond);
        this.#asOfMs = nowMs;
        if (this.#spent + 1 > this.burst) return false;
        this.#spent++;
        return true;
    }
}

export class Link {
    receivedBytes = 0;
    /** @type {Mirror | undefined} while logged in */
    mirror;

    #login;
    #listener;
    /** @type {WebSocket | undefined} */
    #socket;
    /** For the silence limit while there is a socket, and else for the next try. */
    #timer = 0;
    #retryMs = FIRST_RETRY_MS;
    #sentAtMs = 0;

    // Half of what session/limits.h allows, since a network may deliver in bunches.
    #messages = new Allowance(20, 100);
    #chats = new Allowance(1, 10);

    /**
     * @param {{ name: string, key: Uint8Array } | undefined} player none for a spectator
     * @param {LinkListener} listener
     */
    constructor(player, listener) {
        this.#login = {
            protocol_version: PROTOCOL_VERSION,
            name: player && utf8(player.name),
            key: player?.key,
            spectator: !player,
        };
        this.#listener = listener;
        this.#connect();
    }

    /**
     * @param {ClientMessage} message
     * @returns {boolean} false when it came too fast, or we are not logged in
     */
    send(message) {
        const isChat = message.intent?.say || message.intent?.social;
        if (!this.mirror || (isChat && !this.#chats.spend()) || !this.#messages.spend())
            return false;
        this.#write(message);
        return true;
    }

    close() {
        clearTimeout(this.#timer);
        if (this.#socket) {
            this.#socket.onopen = this.#socket.onmessage = this.#socket.onclose = null;
            this.#socket.close();
        }
        this.#socket = this.mirror = undefined;
    }

    #connect() {
        const address = new URL('ws', location.href);
        address.protocol = address.protocol.replace('http', 'ws');
        const reader = new FrameReader();
        const socket = (this.#socket = new WebSocket(address));
        socket.binaryType = 'arraybuffer';
        socket.onopen = () => this.#write({ login: this.#login });
        socket.onmessage = ({ data }) => this.#receive(reader, new Uint8Array(data));
        socket.onclose = () => this.#end({ reason: Reason.REASON_CLOSED, detail: '' });
        this.#expectWord();
    }

    #expectWord() {
        clearTimeout(this.#timer);
        const bye = { reason: Reason.REASON_CLOSED, detail: 'it has stopped answering' };
        this.#timer = setTimeout(() => this.#end(bye), SILENCE_LIMIT_MS);
    }

    /** @param {ClientMessage} message */
    #write(message) {
        this.#sentAtMs = performance.now();
        this.#socket?.send(encodeMessage(message));
    }

    /**
     * @param {FrameReader} reader
     * @param {Uint8Array} bytes
     */
    #receive(reader, bytes) {
        this.receivedBytes += bytes.length;
        this.#expectWord();
        try {
            for (const frame of reader.read(bytes)) this.#apply(frame);
        } catch (error) {
            this.#end({ reason: Reason.REASON_MALFORMED, detail: `the page failed (${error})` });
            throw error;
        }
        // A hidden tab's timers may wait a whole minute, but its socket is still read.
        if (performance.now() - this.#sentAtMs > PING_AFTER_MS) this.send({ ping: {} });
    }

    /** @param {Frame} frame */
    #apply(frame) {
        if (frame.welcome) {
            this.mirror = new Mirror(frame.welcome);
            this.#retryMs = FIRST_RETRY_MS;
        }
        if (frame.bye) this.#end(frame.bye);
        else if (this.mirror) this.#listener.onFrame(this.mirror, frame, this.mirror.apply(frame));
    }

    /** @param {Bye} bye */
    #end(bye) {
        this.close();
        const willRetry = PASSING_REASONS.includes(bye.reason);
        if (willRetry) {
            this.#timer = setTimeout(() => this.#connect(), this.#retryMs);
            this.#retryMs = Math.min(2 * this.#retryMs, SLOWEST_RETRY_MS);
        }
        this.#listener.onEnd(bye, willRetry);
    }
}
