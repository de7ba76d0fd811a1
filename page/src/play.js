/** The Play view: keys and clicks become a player's intents. */
import { DisplaceCause, EntityKind } from './generated/protocol.js';
import { listenToChatLine } from './panels/chat.js';
import { element } from './panels/dom.js';
import { aimCast, showCooldown, showSkills } from './panels/skills.js';

/** @import { Link } from './client/link.js' */
/** @import { Mirror } from './client/mirror.js' */
/** @import { Stage } from './draw/stage.js' */
/** @import { Frame, Intent } from './generated/protocol.js' */

const RINGS_SHARE = 0.94;
const TALKING_RANGE_M = 5;
const JUMPS_THAT_END_A_WALK = [DisplaceCause.TELEPORT, DisplaceCause.RESPAWN];

/** By their place on the keyboard, whatever its layout. */
const WALKING_KEYS = {
    left: ['KeyA', 'ArrowLeft'],
    right: ['KeyD', 'ArrowRight'],
    up: ['KeyW', 'ArrowUp'],
    down: ['KeyS', 'ArrowDown'],
};

export class PlayView {
    #stage;
    #link;
    /** @type {Set<string>} */
    #heldKeys = new Set();
    /** @type {number | undefined} as the server was last told */
    #walkingDeg;

    /**
     * @param {Stage} stage
     * @param {Link} link
     * @param {AbortSignal} signal ends the view
     */
    constructor(stage, link, signal) {
        this.#stage = stage;
        this.#link = link;
        stage.followsViewer = true;
        stage.canvas.addEventListener('pointerdown', () => this.#onClick(), { signal });
        addEventListener('keydown', (event) => this.#onKeyDown(event), { signal });
        addEventListener('keyup', (event) => this.#release(event.code), { signal });
        addEventListener('blur', () => this.#release(...this.#heldKeys), { signal });
        listenToChatLine((intent) => this.#intend(intent), signal);
    }

    /**
     * @param {Mirror} mirror
     * @param {Frame} frame
     */
    onFrame(mirror, frame) {
        const { skills } = mirror.welcome;
        if (frame.welcome) showSkills(skills, (skillId) => this.#cast(skillId));
        if (frame.scene) this.#walkingDeg = undefined;
        if (frame.view) this.#stage.frameRings(mirror, RINGS_SHARE);
        for (const { cast, death, displace } of frame.messages) {
            if (cast?.caster_id === mirror.scene.own_id)
                showCooldown(cast.skill_id, skills[cast.skill_id].cooldown_ms);
            if (death?.subject_id === this.#stage.targetId) this.#stage.targetId = 0;
            if (
                displace?.subject_id === mirror.scene.own_id &&
                JUMPS_THAT_END_A_WALK.includes(displace.cause)
            )
                this.#walkingDeg = undefined;
        }
        this.#steer();
    }

    /** @param {Intent} intent */
    #intend(intent) {
        return this.#link.send({ intent });
    }

    /** What the link holds back is tried again with the next frame, so a stop is never lost. */
    #steer() {
        const held = (/** @type {string[]} */ codes) =>
            Number(codes.some((code) => this.#heldKeys.has(code)));
        const x = held(WALKING_KEYS.right) - held(WALKING_KEYS.left);
        const y = held(WALKING_KEYS.down) - held(WALKING_KEYS.up);
        const wantedDeg = x || y ? (Math.atan2(y, x) / Math.PI) * 180 : undefined;
        if (wantedDeg === this.#walkingDeg) return;
        if (this.#intend(wantedDeg === undefined ? { stop: {} } : { walk_deg: wantedDeg }))
            this.#walkingDeg = wantedDeg;
    }

    /** @param {string[]} codes */
    #release(...codes) {
        for (const code of codes) this.#heldKeys.delete(code);
        this.#steer();
    }

    /** @param {KeyboardEvent} event */
    #onKeyDown(event) {
        const { code, target } = event;
        if (event.ctrlKey || event.metaKey || event.altKey || !(target instanceof HTMLElement))
            return;
        if (code === 'Escape') {
            target.blur();
            this.#stage.targetId = 0;
        } else if (target.closest('form')) {
            return;
        } else if (Object.values(WALKING_KEYS).flat().includes(code)) {
            event.preventDefault();
            this.#heldKeys.add(code);
            this.#steer();
        } else if (/^Digit[1-9]$/.test(code) && !event.repeat) {
            this.#cast(Number(code.at(-1)) - 1);
        } else if (event.key === 'Enter' && target === document.body) {
            event.preventDefault();
            element('line', HTMLInputElement).focus();
        }
    }

    #onClick() {
        const { mirror } = this.#link;
        const stage = this.#stage;
        if (!mirror?.viewer || !stage.pointer) return;
        const own = mirror.positionOf(mirror.viewer, mirror.tick);
        const clicked = stage.entityUnderPointer((entity) => entity !== mirror.viewer);
        const point = clicked
            ? mirror.positionOf(clicked, mirror.tick)
            : stage.camera.toScene(stage.pointer);
        const isNpc = clicked?.kind === EntityKind.KIND_NPC;
        if (clicked && !isNpc) stage.targetId = clicked.id;
        if (isNpc && Math.hypot(point.x - own.x, point.y - own.y) <= TALKING_RANGE_M)
            this.#intend({ talk_to_id: clicked.id });
        else if (this.#intend({ walk_to: point })) stage.effects.showDestination(point);
    }

    /** @param {number} skillId */
    #cast(skillId) {
        const { mirror } = this.#link;
        const { pointer, camera, targetId } = this.#stage;
        if (!mirror?.welcome.skills[skillId]) return;
        const hints = {
            pointer: pointer && camera.toScene(pointer),
            target: mirror.find(targetId),
        };
        this.#intend({ cast: aimCast(mirror, skillId, hints) });
    }
}
