/** Decodes Frame.values: properties and statuses. docs/protocol.md has the layout. */
import { BitReader } from './bits.js';
import { PropertyInfoAudience, PropertyInfoType } from './generated/protocol.js';

/** @import { PropertyInfo } from './generated/protocol.js' */
/** @import { Mirror, Replica } from './mirror.js' */
/** @import { ClientEvent, Value } from './types.js' */

/** The order of each field's Exp-Golomb code. */
const Order = { COUNT: 0, PLACE_GAP: 2, PROPERTY_GAP: 1, INT: 3, STATUS: 1, TICKS_LEFT: 4 };

/**
 * @param {PropertyInfo} info
 * @returns {Value}
 */
export function defaultOf({ type, default_number, default_text }) {
    if (type === PropertyInfoType.TEXT) return default_text;
    return type === PropertyInfoType.BOOL ? default_number !== 0 : default_number;
}

/**
 * @param {number} audience
 * @param {number} level
 * @param {boolean} isOwn
 */
export function isInAudience(audience, level, isOwn) {
    if (audience === PropertyInfoAudience.OWNER) return isOwn;
    return level > 0 && (level <= audience || audience === PropertyInfoAudience.FAR);
}

/**
 * @param {BitReader} bits
 * @param {number} type
 * @returns {Value}
 */
function readValue(bits, type) {
    const view = (/** @type {number} */ size) => new DataView(bits.bytes(size).buffer);
    switch (type) {
        case PropertyInfoType.INT:
            return bits.bit() ? Number(view(8).getBigInt64(0)) : bits.signed(Order.INT);
        case PropertyInfoType.FLOAT:
            return bits.bit() ? view(8).getFloat64(0) : view(4).getFloat32(0);
        case PropertyInfoType.BOOL:
            return bits.bit() === 1;
        case PropertyInfoType.TEXT:
            return bits.text();
        default:
            throw new Error(`a property has the unknown type ${type}`);
    }
}

/**
 * @param {BitReader} bits
 * @param {Mirror} mirror
 * @param {Replica} entity
 * @returns {ClientEvent[]}
 */
function readProperties(bits, mirror, entity) {
    const audience = bits.unsigned(2);
    /** @type {Map<PropertyInfo, Value>} */
    const news = new Map();
    if (bits.bit()) {
        for (const info of entity.values?.keys() ?? [])
            if (info.audience === audience) news.set(info, defaultOf(info));
    }
    for (const place of bits.places(Order.PROPERTY_GAP)) {
        const info = mirror.welcome.properties[place];
        if (info?.audience !== audience || !mirror.knows(entity, audience))
            throw new Error(`property ${place} of entity ${entity.id} is outside its audience`);
        news.set(info, readValue(bits, info.type));
    }
    const values = (entity.values ??= new Map());
    return [...news].flatMap(([info, value]) => {
        if (value === (values.get(info) ?? defaultOf(info))) return [];
        values.set(info, value);
        return { type: 'property', entity, name: info.name, value };
    });
}

/**
 * @param {BitReader} bits
 * @param {Mirror} mirror
 * @param {Replica} entity
 * @returns {ClientEvent[]}
 */
function readStatuses(bits, { welcome, tick }, entity) {
    entity.statuses = [];
    for (let count = bits.number(Order.COUNT); count > 0; count--) {
        const info = welcome.statuses[bits.number(Order.STATUS)];
        if (!info) throw new Error(`entity ${entity.id} has a status that the welcome lacks`);
        entity.statuses.push({ info, endTick: tick + (bits.number(Order.TICKS_LEFT) || Infinity) });
    }
    return [{ type: 'status', entity }];
}

/**
 * @param {Mirror} mirror with this frame's enters, and still with its leaves
 * @param {Uint8Array} bytes
 */
export function applyValues(mirror, bytes) {
    const bits = new BitReader(bytes);
    const events = [];
    for (const place of bits.places(Order.PLACE_GAP)) {
        const entity = mirror.at(place);
        do events.push(...(bits.bit() ? readStatuses : readProperties)(bits, mirror, entity));
        while (bits.bit());
    }
    return events;
}
