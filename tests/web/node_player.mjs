// Another player, on the JavaScript client by TCP, which costs far less than another page.
import { Connection } from '../../clients/js/src/index.js';
import { tcpTransport } from '../../clients/js/src/node.js';
import { until } from './rig.mjs';

/** `wait` is the server's stepUntil when it is in lock-step. */
export async function join(later, server, name, wait = until) {
    const login = { name, key: new Uint8Array(16) };
    const connection = new Connection(server.listening, login, { transport: tcpTransport });
    later(() => connection.close());
    const events = [];
    connection.onAny((event) => events.push(event));
    await wait(() => connection.client?.own);
    const waitForMessage = (isWanted) =>
        until(() => events.some(({ message }) => message && isWanted(message)));
    return { connection, client: connection.client, events, waitForMessage };
}
