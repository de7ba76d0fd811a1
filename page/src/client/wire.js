/** The byte stream in both directions: protobuf messages, each after its length. */
import Pbf from '../generated/pbf.js';
import { readFrame, writeClientMessage } from '../generated/protocol.js';

/** @import { ClientMessage, Frame } from '../generated/protocol.js' */

export const PROTOCOL_VERSION = 1;
export const MAX_NAME_BYTES = 48;
export const MAX_CHAT_BYTES = 512;

/** @param {string} text */
export const utf8 = (text) => new TextEncoder().encode(text);

/** @param {ClientMessage} message */
export function encodeMessage(message) {
    const pbf = new Pbf();
    pbf.writeRawMessage(writeClientMessage, message);
    return pbf.finish();
}

/**
 * The name that a generated enum gives a value, in lower case and with spaces.
 * @param {Record<string, number>} values
 * @param {number} value
 * @param {string} [prefix] is left out
 */
export function enumWords(values, value, prefix = '') {
    const name = Object.keys(values).find((key) => values[key] === value);
    return name?.slice(prefix.length).toLowerCase().replaceAll('_', ' ') ?? `code ${value}`;
}

/** Cuts frames out of a stream that may be split anywhere. */
export class FrameReader {
    #rest = new Uint8Array();

    /**
     * @param {Uint8Array} bytes
     * @returns {Frame[]} those that are now whole
     */
    read(bytes) {
        const stream = new Uint8Array(this.#rest.length + bytes.length);
        stream.set(this.#rest);
        stream.set(bytes, this.#rest.length);

        const pbf = new Pbf(stream);
        const frames = [];
        let start = 0;
        while (stream.subarray(start).some((byte) => byte < 0x80)) {
            const end = pbf.readVarint() + pbf.pos;
            if (end > stream.length) break;
            frames.push(readFrame(pbf, end));
            start = end;
        }
        this.#rest = stream.subarray(start);
        return frames;
    }
}
