// A client of /ws without a browser, which decodes with the page's own code.
import { once } from 'node:events';

import { Mirror } from '../../clients/js/src/mirror.js';
import { encodeMessage, FrameReader, PROTOCOL_VERSION, utf8 } from '../../clients/js/src/wire.js';
import { requirePackage, until } from './rig.mjs';

const WebSocket = requirePackage('ws');

/** With no name, a spectator's. */
export const loginOf = (name) => ({
    login: {
        protocol_version: PROTOCOL_VERSION,
        name: name && utf8(name),
        key: new Uint8Array(16),
        spectator: !name,
    },
});

class SocketClient {
    receivedBytes = 0;
    digestCount = 0;
    messages = [];
    #reader = new FrameReader();

    constructor(socket) {
        this.socket = socket;
        socket.on('message', (bytes) => this.#receive(bytes));
        socket.on('close', (code) => (this.closeCode = code));
    }

    send(message) {
        this.socket.send(encodeMessage(message));
    }

    hasHeard(text) {
        return this.messages.some(({ chat }) => chat?.text === text);
    }

    #receive(bytes) {
        this.receivedBytes += bytes.length;
        for (const frame of this.#reader.read(bytes)) {
            if (frame.welcome) this.mirror = new Mirror(frame.welcome);
            if (frame.bye) this.reason = frame.bye.reason;
            else if (frame.tick) this.mirror.apply(frame);
            if (frame.has_digest) this.digestCount++;
            this.messages.push(...frame.messages);
        }
    }
}

/** Rejects when the handshake is refused. */
export async function openSocket(later, server, options = {}) {
    const client = new SocketClient(new WebSocket(`ws://${server.http}/ws`, options));
    await once(client.socket, 'open');
    later(() => client.socket.terminate());
    return client;
}

/** On a server in lock-step. */
export async function logIn(later, server, name) {
    const client = await openSocket(later, server);
    client.send(loginOf(name));
    await server.stepUntil(() => client.mirror || client.closeCode);
    return client;
}

/** Waits until these, which are all the clients that there ever were, have read all that was sent. */
export async function readEverything(server, clients) {
    const { sent_bytes_total } = await server.counters();
    await until(
        () => clients.reduce((sum, each) => sum + each.receivedBytes, 0) === sent_bytes_total,
    );
}
