/** An entity's health, properties and statuses, from whatever tables the game declares. */
import { PropertyInfoAudience, PropertyInfoType, StatusInfoSide } from '../sightline/index.js';
import { element, make, quoted } from './dom.js';

/** @import { Client, Entity, PropertyInfo, Status, Value } from '../sightline/index.js' */

/** @typedef {{ kind: string, name: string, text: string, percent?: number }} Fact */

/** A game may declare hundreds of properties, and the picture must stay visible. */
const MAX_FACTS = 12;

/** @type {Map<string, string>} what each list shows, so that it is rebuilt only on a change */
const shown = new Map();

/** @param {Value} value */
function valueText(value) {
    if (typeof value === 'number') return value.toLocaleString('en', { maximumFractionDigits: 2 });
    return typeof value === 'boolean' ? (value ? 'yes' : 'no') : value;
}

/** @type {(kind: string, name: string, value: number, max: number) => Fact} */
const meter = (kind, name, value, max) => ({
    kind: `meter ${kind}`,
    name,
    text: `${valueText(max >= 10 ? Math.floor(value) : value)} of ${valueText(max)}`,
    percent: Math.round((100 * value) / max),
});

/**
 * Every entity has every property, so one that others may know is left out while at its default.
 * @param {PropertyInfo} info
 * @param {Value | undefined} value
 * @returns {Fact[]}
 */
function propertyFacts({ name, type, audience, max, default_number, default_text }, value) {
    const isDefault =
        type === PropertyInfoType.TEXT ? value === default_text : Number(value) === default_number;
    if (value === undefined || (isDefault && audience !== PropertyInfoAudience.OWNER)) return [];
    if (max && typeof value === 'number') return [meter('resource', name, value, max)];
    return [{ kind: 'value', name, text: valueText(value) }];
}

/**
 * @param {Status} status
 * @param {number} leftMs
 * @returns {Fact}
 */
const statusFact = ({ info }, leftMs) => ({
    kind: info.side === StatusInfoSide.FOES ? 'status bad' : 'status good',
    name: info.name,
    text: Number.isFinite(leftMs) ? `${Math.ceil(leftMs / 1000)} s` : '',
});

/** @param {Fact} fact */
function toItem({ kind, name, text, percent }) {
    const item = make('li', kind, quoted(name), ' ', quoted(text));
    if (percent !== undefined) item.style.backgroundSize = `${percent}%`;
    return item;
}

/**
 * @param {string} listId
 * @param {Client} client
 * @param {Entity} entity
 * @param {number} nowMs
 */
export function listFacts(listId, client, entity, nowMs) {
    const { level, hp, maxHp } = entity;
    const facts = [
        ...(level === 1 && maxHp ? [meter('health', 'health', hp, maxHp)] : []),
        ...client.welcome.properties
            .flatMap((info) => propertyFacts(info, client.property(entity, info.name)))
            .slice(0, MAX_FACTS),
        ...client.statuses(entity).map((it) => statusFact(it, client.msUntil(it.endTick, nowMs))),
    ];
    const key = JSON.stringify(facts);
    if (shown.get(listId) === key) return;
    shown.set(listId, key);
    element(listId, HTMLElement).replaceChildren(...facts.map(toItem));
}
