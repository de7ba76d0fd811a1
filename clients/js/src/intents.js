/** Turns arguments into the wire's, and throws at any that the server would not take. */
import { utf8 } from './wire.js';

/** @import * as wire from './generated/protocol.js' */
/** @import { Value } from './types.js' */

const MAX_NAME_BYTES = 48;
const MAX_REQUEST_NAME_BYTES = 64;
const MAX_TEXT_BYTES = 512;
const MAX_ARGUMENTS = 16;

/** @param {number} number */
export function finite(number) {
    if (!Number.isFinite(Math.fround(number))) throw new RangeError(`${number} is not finite`);
    return number;
}

/**
 * @param {number} number
 * @param {number} most
 */
export function wholeUpTo(number, most) {
    if (Number.isInteger(number) && number >= 0 && number <= most) return number;
    throw new RangeError(`${number} is not a whole number from 0 to ${most}`);
}

/** @param {wire.Point} point */
export const finitePoint = ({ x, y }) => ({ x: finite(x), y: finite(y) });

/**
 * @param {string} what
 * @param {string} text
 * @param {number} maxBytes
 */
function printable(what, text, maxBytes) {
    const bytes = utf8(text);
    if (bytes.length > maxBytes) throw new RangeError(`${what} is at most ${maxBytes} bytes`);
    // Tabs and line breaks come with a paste, and the server turns them into spaces.
    if (/(?![\t\n\r])\p{Cc}/u.test(text))
        throw new RangeError(`${what} may hold no control character`);
    return bytes;
}

/** @param {string} name */
export const nameBytes = (name) => printable('a name', name, MAX_NAME_BYTES);

/** @param {string} line */
export const chatBytes = (line) => printable('a line', line, MAX_TEXT_BYTES);

/**
 * @param {Value} value
 * @returns {wire.Value}
 */
function toWire(value) {
    if (typeof value === 'string') return { text: printable('an argument', value, MAX_TEXT_BYTES) };
    if (typeof value === 'boolean') return { flag: value };
    if (!Number.isFinite(value))
        throw new RangeError('an argument is text, a boolean or a finite number');
    return Number.isSafeInteger(value) ? { integer: value } : { number: value };
}

/**
 * @param {string} name
 * @param {Value[]} values
 * @returns {wire.RequestIntent}
 */
export function requestOf(name, values) {
    if (values.length > MAX_ARGUMENTS)
        throw new RangeError(`a request has at most ${MAX_ARGUMENTS} arguments`);
    return {
        name: printable("a request's name", name, MAX_REQUEST_NAME_BYTES),
        arguments: values.map(toWire),
    };
}
