/** What only Node can do: reach the game port by TCP. */
import { connect } from 'node:net';

/**
 * To `HOST:PORT`.
 * @type {import('./connection.js').Transport}
 */
export const tcpTransport = (address, { onOpen, onBytes, onClose }) => {
    const [, host, port] = /^\[?(.+?)\]?:(\d+)$/.exec(address) ?? [];
    if (!port) throw new RangeError(`"${address}" is not HOST:PORT`);
    const socket = connect({ host, port: Number(port), noDelay: true }, onOpen);
    let why = '';
    socket.on('data', onBytes);
    socket.on('error', (error) => (why = error.message));
    socket.on('close', () => onClose(why));
    return { send: (bytes) => socket.write(bytes), close: () => socket.destroySoon() };
};
