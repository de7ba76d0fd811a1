/** Why an intent did nothing, in words that name the skill or the player. */
import { RefusalCause } from '../sightline/index.js';
import { make, quoted } from './dom.js';
import { markUndelivered } from './log.js';
import { notify } from './notice.js';
import { enumWords } from './words.js';

/** @import { Client, Message } from '../sightline/index.js' */

/** The numbers of Intent's fields. */
const Action = { CAST: 5, SAY: 6, SOCIAL: 8 };

/** Any other cause reads well by its own name. */
const REASONS = {
    [RefusalCause.ON_COOLDOWN]: 'not ready yet',
    [RefusalCause.OUT_OF_RANGE]: 'too far away',
    [RefusalCause.WINDING_UP]: 'you are still casting',
    [RefusalCause.DEAD]: 'you are dead',
    [RefusalCause.STUNNED]: 'you are stunned',
    [RefusalCause.MUTED]: 'you are muted',
    [RefusalCause.OUT_OF_SIGHT]: 'a wall is in the way',
    [RefusalCause.PROTECTED_TARGET]: 'that target cannot be harmed',
    [RefusalCause.NOT_A_MEMBER]: 'you are in no such group. Type /help to see how to form one',
    [RefusalCause.ALREADY_A_MEMBER]: 'already in such a group',
};

/**
 * @param {Client} client
 * @param {NonNullable<Message['refusal']>} refusal
 */
export function showRefusal({ welcome }, { cause, action, skill_id, name, detail }) {
    const skill = action === Action.CAST ? welcome.skills[skill_id] : undefined;
    const isAboutPlayer = action === Action.SAY || action === Action.SOCIAL;
    const reasons = {
        ...REASONS,
        [RefusalCause.NO_SUCH_TARGET]: isAboutPlayer ? 'not online' : 'no target in range',
        [RefusalCause.NOT_ENOUGH]: `not enough ${skill?.resource}`,
    };
    const reason = detail || (reasons[cause] ?? enumWords(RefusalCause, cause));
    const subject = skill?.name || name || (action === Action.SAY ? 'Not said' : 'Refused');
    notify(make('b', '', quoted(subject)), ': ', quoted(reason));
    if (action === Action.SAY) markUndelivered(name, reason);
}
