/** A Client on a socket, with the real clock. It logs in, and comes back when it is lost. */
import { Client } from './client.js';
import { Reason } from './generated/protocol.js';

/** @import { Bye, Redirect } from './generated/protocol.js' */
/** @import { ClientEvent, Login } from './types.js' */

/**
 * Opens a byte stream. It calls no handler before it has returned.
 * @callback Transport
 * @param {string} address
 * @param {{ onOpen(): void, onBytes(bytes: Uint8Array): void, onClose(why: string): void }} handlers
 * @returns {{ send(bytes: Uint8Array): void, close(): void }}
 */

/**
 * A client's `bye` becomes a `redirect` or an `end`. So does a loss of the connection without one.
 * @typedef {Exclude<ClientEvent, { type: 'bye' }>
 *     | { type: 'redirect', address: string }
 *     | { type: 'end', bye: Bye, willRetry: boolean }} ConnectionEvent
 */

const UPDATE_MS = 10;
const SILENCE_LIMIT_MS = 15_000; // heartbeats come every 4 s
const FIRST_RETRY_MS = 500;
const SLOWEST_RETRY_MS = 5000;
const MAX_REDIRECTS = 8; // in a row, with no welcome

/** After any other reason, trying again would be refused again, or would oust another login. */
const PASSING_REASONS = [
    Reason.REASON_CLOSED,
    Reason.REASON_SHUTDOWN,
    Reason.REASON_LOGIN_TIMEOUT,
    Reason.REASON_IDLE,
    Reason.REASON_TOO_SLOW,
    Reason.REASON_STORAGE_UNAVAILABLE,
    Reason.REASON_REDIRECT,
    Reason.REASON_BAD_TICKET,
];

/**
 * The other node's address, of the same kind as the one that we were given.
 * @param {string} home
 * @param {Redirect} redirect
 */
function addressIn(home, { game_address, web_address }) {
    const scheme = /^wss?:/i.exec(home);
    return scheme ? `${scheme[0]}//${web_address}/ws` : game_address;
}

/**
 * To a `ws:` or `wss:` URL, in a browser or in Node 22 and later.
 * @type {Transport}
 */
export const webSocketTransport = (address, { onOpen, onBytes, onClose }) => {
    const socket = new WebSocket(address);
    socket.binaryType = 'arraybuffer';
    socket.onopen = onOpen;
    socket.onmessage = ({ data }) => onBytes(new Uint8Array(data));
    socket.onclose = () => onClose('');
    return socket;
};

export class Connection {
    /** Where it logs in after any failure. It is the given address, until that does not answer. */
    #home;
    #allHomes;
    #address = '';
    #redirectCount = 0;
    #login;
    #transport;
    #reconnects;
    /** @type {((event: ConnectionEvent, client: Client) => void)[]} */
    #listeners = [];
    /** @type {Client | undefined} */
    #client;
    /** Ends the session that is under way, or the wait for the next. */
    #stop = () => {};
    #retryMs = FIRST_RETRY_MS;

    /**
     * @param {string} address
     * @param {Login | (() => Login)} login a function is asked at each try, so a token can be fresh
     * @param {{ transport?: Transport, reconnect?: boolean, otherNodes?: () => string[] }} [options]
     */
    constructor(address, login, options = {}) {
        const { transport = webSocketTransport, reconnect = true, otherNodes } = options;
        this.#home = address;
        this.#allHomes = () => [...new Set([address, ...(otherNodes?.() ?? [])])];
        this.#login = login;
        this.#transport = transport;
        this.#reconnects = reconnect;
        this.#open(address);
    }

    /** Of the node that it is connected to, or is trying. */
    get address() {
        return this.#address;
    }

    /** There is one from each `welcome` to its `end`, and a new one each time. */
    get client() {
        return this.#client;
    }

    /**
     * @template {ConnectionEvent['type']} Type
     * @param {Type} type
     * @param {(event: Extract<ConnectionEvent, { type: Type }>, client: Client) => void} listener
     */
    on(type, listener) {
        return this.onAny((event, client) => {
            if (event.type === type) listener(/** @type {any} */ (event), client);
        });
    }

    /** @param {(event: ConnectionEvent, client: Client) => void} listener */
    onAny(listener) {
        this.#listeners.push(listener);
        return this;
    }

    /**
     * Logs in at another node. A player is sent there by the server, so this is for a spectator.
     * @param {string} address
     */
    moveTo(address) {
        this.close();
        this.#open(address);
    }

    /** Logs out. No event follows. */
    close() {
        this.#stop();
        this.#stop = () => {};
        this.#client = undefined;
    }

    /**
     * @param {string} address
     * @param {Uint8Array} [ticket]
     */
    #open(address, ticket) {
        this.#address = address;
        let isLive = true;
        let heardAtMs = performance.now();
        const flush = () => isLive && socket.send(client.takeOutput());
        const login = typeof this.#login === 'function' ? this.#login() : this.#login;
        const client = new Client({ ...login, ticket }, flush);
        /** @type {(reason: number, detail: string) => void} */
        const fail = (reason, detail) => void (isLive && this.#end({ reason, detail }, client));

        const socket = this.#transport(address, {
            onOpen: flush,
            onClose: (why) => fail(Reason.REASON_CLOSED, why),
            onBytes: (bytes) => {
                heardAtMs = performance.now();
                try {
                    client.receive(bytes, heardAtMs);
                } catch (error) {
                    fail(Reason.REASON_MALFORMED, `the server's stream is wrong (${error})`);
                }
                for (let event; isLive && (event = client.pollEvent());)
                    this.#handle(event, client);
            },
        });
        const timer = setInterval(() => {
            const nowMs = performance.now();
            if (nowMs - heardAtMs < SILENCE_LIMIT_MS) client.update(nowMs);
            else fail(Reason.REASON_CLOSED, 'it has stopped answering');
        }, UPDATE_MS);
        this.#stop = () => {
            isLive = false;
            clearInterval(timer);
            socket.close();
        };
    }

    /**
     * @param {ClientEvent} event
     * @param {Client} client
     */
    #handle(event, client) {
        if (event.type === 'bye') return this.#end(event.bye, client);
        if (event.type === 'welcome') {
            this.#client = client;
            this.#retryMs = FIRST_RETRY_MS;
            this.#redirectCount = 0;
        }
        this.#emit(event, client);
    }

    /**
     * @param {Bye} bye
     * @param {Client} client
     */
    #end(bye, client) {
        const isPassing = PASSING_REASONS.includes(bye.reason);
        const wasIn = Boolean(this.#client);
        const wasUnderWay = !wasIn && (this.#redirectCount > 0 || this.#address !== this.#home);
        this.close();
        if ((bye.redirect || (isPassing && wasUnderWay)) && this.#redirectCount++ < MAX_REDIRECTS) {
            const address = bye.redirect ? addressIn(this.#home, bye.redirect) : this.#home;
            this.#open(address, bye.redirect?.ticket);
            return this.#emit({ type: 'redirect', address }, client);
        }
        this.#redirectCount = 0;
        const willRetry = this.#reconnects && isPassing;
        if (willRetry) {
            const homes = this.#allHomes();
            if (!wasIn) this.#home = homes[(homes.indexOf(this.#home) + 1) % homes.length];
            const timer = setTimeout(() => this.#open(this.#home), this.#retryMs);
            this.#stop = () => clearTimeout(timer);
            this.#retryMs = Math.min(2 * this.#retryMs, SLOWEST_RETRY_MS);
        }
        this.#emit({ type: 'end', bye, willRetry }, client);
    }

    /**
     * @param {ConnectionEvent} event
     * @param {Client} client
     */
    #emit(event, client) {
        for (const listener of this.#listeners) listener(event, client);
    }
}
