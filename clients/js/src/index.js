/** All that the package promises. The other files are its insides. */
export { Client } from './client.js';
export { Connection, webSocketTransport } from './connection.js';
export { OUT_OF_VIEW } from './mirror.js';
export {
    DisplaceCause,
    EntityKind,
    Movement,
    PropertyInfoAudience,
    PropertyInfoType,
    Reason,
    RefusalCause,
    Scope,
    SkillInfoShape,
    SocialIntentAction,
    SocialNoticeEvent,
    StatusInfoSide,
} from './generated/protocol.js';

/** @typedef {import('./types.js').ClientEvent} ClientEvent */
/** @typedef {import('./types.js').Entity} Entity */
/** @typedef {import('./types.js').Login} Login */
/** @typedef {import('./types.js').Status} Status */
/** @typedef {import('./types.js').Value} Value */
/** @typedef {import('./connection.js').ConnectionEvent} ConnectionEvent */
/** @typedef {import('./connection.js').Transport} Transport */
/** @typedef {import('./generated/protocol.js').Bye} Bye */
/** @typedef {import('./generated/protocol.js').Message} Message */
/** @typedef {import('./generated/protocol.js').Point} Point */
/** @typedef {import('./generated/protocol.js').PropertyInfo} PropertyInfo */
/** @typedef {import('./generated/protocol.js').Scene} Scene */
/** @typedef {import('./generated/protocol.js').SkillInfo} SkillInfo */
/** @typedef {import('./generated/protocol.js').StatusInfo} StatusInfo */
/** @typedef {import('./generated/protocol.js').View} View */
/** @typedef {import('./generated/protocol.js').Welcome} Welcome */
