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
        if (at >= this.#bytes.length * 8) throw new Error('the changes are cut short');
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
}
