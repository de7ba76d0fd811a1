const TEXT_SIZE_ORDER = 3;
const textDecoder = new TextDecoder('utf-8', { ignoreBOM: true });

/** Reads the codes that docs/protocol.md calls u(n), e(k) and s(k). */
export class BitReader {
    #bytes;
    #position = 0;

    /** @param {Uint8Array} bytes */
    constructor(bytes) {
        this.#bytes = bytes;
    }

    bit() {
        const at = this.#position++;
        if (at >= this.#bytes.length * 8) throw new Error('a string of bits is cut short');
        return (this.#bytes[at >> 3] >> (7 - (at & 7))) & 1;
    }

    /** @param {number} count */
    unsigned(count) {
        let value = 0;
        for (let i = 0; i < count; i++) value = value * 2 + this.bit();
        return value;
    }

    /** @param {number} order of the Exp-Golomb code */
    number(order) {
        let count = order;
        while (!this.bit()) count++;
        return 2 ** count + this.unsigned(count) - 2 ** order;
    }

    /** @param {number} order */
    signed(order) {
        const value = this.number(order);
        return value % 2 ? -(value + 1) / 2 : value / 2;
    }

    /** @param {number} length */
    bytes(length) {
        if (length > this.#bytes.length) throw new Error(`${length} bytes cannot follow`);
        return Uint8Array.from({ length }, () => this.unsigned(8));
    }

    text() {
        return textDecoder.decode(this.bytes(this.number(TEXT_SIZE_ORDER)));
    }

    /**
     * A list's count, and then before each of its records the gap from the last one's place.
     * @param {number} gapOrder
     */
    *places(gapOrder) {
        let place = -1;
        for (let count = this.number(0); count > 0; count--)
            yield (place += 1 + this.number(gapOrder));
    }
}
