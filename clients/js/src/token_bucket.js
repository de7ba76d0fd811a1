/** Allows a steady rate, and a burst on top of it. */
export class TokenBucket {
    #perSecond;
    #burst;
    #spent = 0;
    #asOfMs = -Infinity;

    /**
     * @param {number} perSecond
     * @param {number} burst
     */
    constructor(perSecond, burst) {
        this.#perSecond = perSecond;
        this.#burst = burst;
    }

    /** @param {number} nowMs */
    spend(nowMs) {
        this.#spent = Math.max(0, this.#spent - ((nowMs - this.#asOfMs) / 1000) * this.#perSecond);
        this.#asOfMs = nowMs;
        if (this.#spent + 1 > this.#burst) return false;
        this.#spent++;
        return true;
    }
}
