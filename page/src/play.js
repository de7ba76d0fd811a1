/** The Play view: taps, drags and keys become a player's intents. */
import { aimCast, distance, headingDeg } from './aim.js';
import { listenToKeys } from './keys.js';
import { listenToChatLine } from './panels/chat.js';
import { closeOffer, closeOfferIfFar, openOffer } from './panels/offer.js';
import { showRefusal } from './panels/refusals.js';
import { showReadiness, showSkills } from './panels/skills.js';
import { noteOwnFate, showVitals } from './panels/vitals.js';
import { EntityKind } from './sightline/index.js';

/** @import { Stage } from './draw/stage.js' */
/** @import { Client, Connection, ConnectionEvent, Message, Point } from './sightline/index.js' */

const RINGS_SHARE = 0.94;
/** On a small screen the outer rings are left outside, so that a fight can be read. */
const LEAST_PIXELS_PER_M = 3.5;
/** The server's is 5 m, and it may see the player a step behind. */
const TALKING_RANGE_M = 4;
const LEAST_STICK_PIXELS = 10;

export class PlayView {
    #stage;
    #connection;
    /** @type {number | undefined} */
    #keysDeg;
    /** @type {number | undefined} */
    #stickDeg;
    #facingDeg = 0;
    /** An NPC that the player is walking to, and will greet. */
    #greetsId = 0;

    /**
     * @param {Stage} stage
     * @param {Connection} connection
     * @param {AbortSignal} signal ends the view
     */
    constructor(stage, connection, signal) {
        this.#stage = stage;
        this.#connection = connection;
        stage.followsViewer = true;
        listenToChatLine(connection, signal);
        listenToKeys(signal, {
            onWalk: (directionDeg) => {
                this.#keysDeg = directionDeg;
                this.#steer();
            },
            onSkill: (place) => this.#cast(connection.client?.skillIds[place]),
            onEscape: () => {
                stage.targetId = 0;
                closeOffer();
            },
        });
    }

    /**
     * @param {ConnectionEvent} event
     * @param {Client} client
     */
    onEvent(event, client) {
        if (event.type === 'welcome' || event.type === 'skills')
            showSkills(client, (skillId) => this.#cast(skillId));
        if (event.type === 'welcome' && (this.#keysDeg ?? this.#stickDeg) !== undefined)
            this.#steer();
        if (['scene', 'redirect', 'end'].includes(event.type)) closeOffer();
        if (event.type === 'view') this.#stage.frameRings(client, RINGS_SHARE, LEAST_PIXELS_PER_M);
        if (event.type === 'message') this.#onMessage(client, event.message);
    }

    /**
     * @param {Client} client
     * @param {number} nowMs
     */
    draw(client, nowMs) {
        showVitals(client, nowMs);
        showReadiness(client, nowMs);
        closeOfferIfFar(client, nowMs);
        this.#greetIfNear(client, nowMs);
    }

    /**
     * A first tap on someone targets it, and a second walks to it.
     * @param {Point} pixel
     */
    onTap(pixel) {
        const { client } = this.#connection;
        const stage = this.#stage;
        if (!client?.own) return;
        const nowMs = performance.now();
        const tapped = stage.entityNear(pixel, (entity) => entity !== client.own);
        const isNpc = tapped?.kind === EntityKind.KIND_NPC;
        this.#greetsId = isNpc ? tapped.id : 0;
        if (this.#greetIfNear(client, nowMs)) return;
        if (tapped && !isNpc && tapped.id !== stage.targetId) {
            stage.targetId = tapped.id;
            return;
        }
        const point = tapped ? client.positionAt(tapped, nowMs) : stage.camera.toScene(pixel);
        if (client.walkTo(point)) stage.effects.showDestination(point);
    }

    /**
     * A drag is a joystick, centred where it began.
     * @param {Point} from
     * @param {Point} to
     */
    onDrag(from, to) {
        this.#stage.stick = { from, to };
        this.#stickDeg = distance(from, to) < LEAST_STICK_PIXELS ? undefined : headingDeg(from, to);
        this.#steer();
    }

    onDragEnd() {
        this.#stage.stick = this.#stickDeg = undefined;
        this.#steer();
    }

    #steer() {
        const directionDeg = this.#keysDeg ?? this.#stickDeg;
        this.#facingDeg = directionDeg ?? this.#facingDeg;
        this.#greetsId = 0;
        this.#connection.client?.steer(directionDeg, this.#facingDeg, performance.now());
    }

    /**
     * @param {Client} client
     * @param {Message} message
     */
    #onMessage(client, message) {
        const { refusal, death, call } = message;
        noteOwnFate(client, message);
        if (refusal) showRefusal(client, refusal);
        if (call) openOffer(client, call);
        if (death?.subject_id === this.#stage.targetId) this.#stage.targetId = 0;
    }

    /**
     * @param {Client} client
     * @param {number} nowMs
     */
    #greetIfNear(client, nowMs) {
        const npc = client.find(this.#greetsId);
        if (!npc || !client.own) return false;
        const awayM = distance(client.positionAt(client.own, nowMs), client.positionAt(npc, nowMs));
        if (awayM > TALKING_RANGE_M) return false;
        this.#greetsId = 0;
        client.stop();
        return client.talkTo(npc);
    }

    /** @param {number | undefined} skillId */
    #cast(skillId) {
        const { client } = this.#connection;
        const { pointer, camera, targetId } = this.#stage;
        if (!client || skillId === undefined) return;
        const hints = {
            pointer: pointer && camera.toScene(pointer),
            target: client.find(targetId),
        };
        client.cast(skillId, aimCast(client, client.welcome.skills[skillId], hints));
    }
}
