/** What the page calls things, and which of them it speaks of. */
import { EntityKind, OUT_OF_VIEW } from '../sightline/index.js';

/** @import { Entity } from '../sightline/index.js' */

/** @typedef {{ entity: Entity, from: number, to: number }} Crossing a change of level */

/**
 * The name that an enum gives a value, in lower case and with spaces.
 * @param {Record<string, number>} values
 * @param {number} value
 * @param {string} [prefix] is left out
 */
export function enumWords(values, value, prefix = '') {
    const name = Object.keys(values).find((key) => values[key] === value);
    return name?.slice(prefix.length).toLowerCase().replaceAll('_', ' ') ?? `code ${value}`;
}

/**
 * A paste may hold control characters, which the server doesn't take.
 * @param {string} text
 */
export const printable = (text) => text.replace(/[\p{Cc}\p{Zl}\p{Zp}]/gu, ' ').trim();

/** @param {Entity} entity */
export const kindAndId = ({ kind, id }) => `${enumWords(EntityKind, kind, 'KIND_')} #${id}`;

/** @param {Entity} entity */
export const isSkillEntity = ({ kind }) =>
    kind === EntityKind.KIND_PROJECTILE || kind === EntityKind.KIND_AREA;

/** @param {number} level */
export const isInView = (level) => level > 0 && level < OUT_OF_VIEW;

/**
 * Whether someone came into view or went out of it. Projectiles and areas would drown the rest.
 * @param {Crossing} crossing
 */
export const crossesView = ({ entity, from, to }) =>
    isInView(from) !== isInView(to) && !isSkillEntity(entity);
