/** The byte stream in both directions: protobuf messages, each after its length. */
import Pbf from './generated/pbf.js';
import { readFrame, writeClientMessage } from './generated/protocol.js';

/** @import { ClientMessage, Frame } from './generated/protocol.js' */

export const PROTOCOL_VERSION = 1;

const MAX_FRAME_BYTES = 16 << 20;

/** @param {string} text */
export const utf8 = (text) => new TextEncoder().encode(text);

/** @param {ClientMessage} message */
export function encodeMessage(message) {
    const pbf = new Pbf();
    pbf.writeRawMessage(writeClientMessage, message);
    return pbf.finish();
}

/** @param {Uint8Array[]} parts */
export function joinBytes(parts) {
    const whole = new Uint8Array(parts.reduce((size, part) => size + part.length, 0));
    let at = 0;
    for (const part of parts) {
        whole.set(part, at);
        at += part.length;
    }
    return whole;
}

/** Cuts frames out of a stream that may be split anywhere. */
export class FrameReader {
    #rest = new Uint8Array();

    /**
     * @param {Uint8Array} bytes
     * @returns {Frame[]} those that are now whole
     */
    read(bytes) {
        const stream = joinBytes([this.#rest, bytes]);
        const pbf = new Pbf(stream);
        const frames = [];
        let start = 0;
        while (stream.subarray(start).some((byte) => byte < 0x80)) {
            const end = pbf.readVarint() + pbf.pos;
            if (end - pbf.pos > MAX_FRAME_BYTES) throw new Error('a frame is over 16 MiB');
            if (end > stream.length) break;
            frames.push(readFrame(pbf, end));
            start = end;
        }
        this.#rest = stream.subarray(start);
        return frames;
    }
}
