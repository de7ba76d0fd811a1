/** The plain data that the package takes and gives. */

/** @import * as wire from './generated/protocol.js' */

/**
 * A name and a key of 16 to 64 random bytes; or a token, for a server that asks for one; or neither,
 * for a spectator.
 * @typedef {{ name: string, key: Uint8Array } | { token: string } | { spectator: true }} Login
 */

/** @typedef {number | boolean | string} Value of a property, or an argument of a request */

/**
 * One object stands for an entity from its enter to its leave, and the client keeps it up to date.
 * @typedef {object} Entity
 * @property {number} id
 * @property {number} kind an EntityKind
 * @property {number} level 1 to 3, OUT_OF_VIEW, or 0 once it has left
 * @property {string} name known from level 2
 * @property {number} look known from level 2; of a projectile or an area, the skill's id
 * @property {number} hp known at level 1
 * @property {number} maxHp 0 until health is known
 */

/**
 * @typedef {object} Status
 * @property {wire.StatusInfo} info
 * @property {number} endTick Infinity when it has no set end
 */

/**
 * @typedef {{ type: 'welcome', welcome: wire.Welcome }
 *     | { type: 'scene', scene: wire.Scene }
 *     | { type: 'view', view: wire.View }
 *     | { type: 'enter', entity: Entity, from: number, to: number }
 *     | { type: 'level', entity: Entity, from: number, to: number }
 *     | { type: 'leave', entity: Entity, from: number, to: number }
 *     | { type: 'message', message: wire.Message }
 *     | { type: 'summary', summary: wire.CombatSummary }
 *     | { type: 'property', entity: Entity, name: string, value: Value }
 *     | { type: 'status', entity: Entity }
 *     | { type: 'skills', skillIds: number[] }
 *     | { type: 'frame', tick: number }
 *     | { type: 'bye', bye: wire.Bye }} ClientEvent
 */

export {};
