/** One session with a server, with no I/O and no clock: the caller brings bytes and the time. */
import { Clock } from './clock.js';
import Pbf from './generated/pbf.js';
import { Feature, readWelcome } from './generated/protocol.js';
import { chatBytes, finite, finitePoint, nameBytes, requestOf, wholeUpTo } from './intents.js';
import { Mirror } from './mirror.js';
import { FULL_TURN } from './motion.js';
import { Correction, Predictor } from './prediction.js';
import { Smoother } from './smoothing.js';
import { FULL_THROTTLE } from './step.js';
import { TokenBucket } from './token_bucket.js';
import { defaultOf } from './values.js';
import { encodeMessage, FrameReader, joinBytes, PROTOCOL_VERSION, utf8 } from './wire.js';

/** @import * as wire from './generated/protocol.js' */
/** @import { Replica } from './mirror.js' */
/** @import { ClientEvent, Entity, Login, Status, Value } from './types.js' */

const MAX_MESSAGE_BYTES = 8000;
/** The first few pings come quickly, to find the server's clock. The rest keep the session alive. */
const QUICK_PINGS = 4;
const QUICK_PING_MS = 500;
const PING_MS = 10_000;

/** @param {Entity} entity */
const replicaOf = (entity) => /** @type {Replica} */ (entity);

/**
 * @param {Login & { ticket?: Uint8Array }} login
 * @returns {wire.Login}
 */
function toWireLogin(login) {
    const spectator = 'spectator' in login;
    return {
        protocol_version: PROTOCOL_VERSION,
        spectator,
        ticket: login.ticket,
        features: spectator ? 0 : Feature.FEATURE_SKILLS | Feature.FEATURE_PREDICTION,
        ...('name' in login && { name: utf8(login.name), key: login.key }),
        ...('token' in login && { token: utf8(login.token) }),
    };
}

/** Until the `welcome` event there are no entities, and intents return false. */
export class Client {
    #reader = new FrameReader();
    /** @type {ClientEvent[]} the next one last */
    #events = [];
    /** @type {Uint8Array[]} */
    #output = [];
    #onOutput;
    #nowMs = 0;
    #isOpen = false;
    #receivedBytes = 0;
    #digestCount = 0;
    #ping = { id: 0, sentMs: -Infinity };
    // Half of what the server allows, since a network may deliver in bunches.
    #messageRate = new TokenBucket(20, 100);
    #chatRate = new TokenBucket(1, 10);

    #parts = this.#makeParts(readWelcome(new Pbf()));
    /** @type {number[]} */
    #skillIds = [];
    /** @type {Map<number, number>} by skill */
    #readyTicks = new Map();
    /** Whether the player is shown by prediction. If not, the server is walking it. */
    #isSteering = false;
    #handover = new Correction();

    /**
     * The login is the first output.
     * @param {Login & { ticket?: Uint8Array }} login with the ticket of any redirect that led here
     * @param {() => void} [onOutput] is called whenever there is more for takeOutput()
     */
    constructor(login, onOutput) {
        this.#output.push(encodeMessage({ login: toWireLogin(login) }));
        this.#onOutput = onOutput;
    }

    /* ---- Bytes and time ---- */

    /**
     * Throws when the stream makes no sense or a digest differs. Close the connection then.
     * @param {Uint8Array} bytes from the server, cut anywhere
     * @param {number} nowMs on any clock that never goes back, such as performance.now()
     */
    receive(bytes, nowMs) {
        this.#nowMs = nowMs;
        this.#receivedBytes += bytes.length;
        const events = this.#reader.read(bytes).flatMap((frame) => this.#apply(frame));
        this.#events = events.reverse().concat(this.#events);
        // A hidden tab's timers may wait a whole minute, but its socket is still read.
        this.update(nowMs);
    }

    /**
     * Sends the moves and pings that are due. Call it several times a tick.
     * @param {number} nowMs
     */
    update(nowMs) {
        this.#nowMs = nowMs;
        if (!this.#isOpen) return;
        this.#parts.predictor.advance(nowMs);
        const { id, sentMs } = this.#ping;
        if (nowMs - sentMs < (id < QUICK_PINGS ? QUICK_PING_MS : PING_MS)) return;
        this.#ping = { id: id + 1, sentMs: nowMs };
        this.#write({ ping: { id: id + 1 } });
    }

    /** The bytes to send to the server, which may be none. */
    takeOutput() {
        return joinBytes(this.#output.splice(0));
    }

    /** The oldest event not yet taken. The client's state is already that of the latest frame. */
    pollEvent() {
        return this.#events.pop();
    }

    /* ---- What the server has said ---- */

    /** The tick rate, and the tables of skills, properties and statuses. */
    get welcome() {
        return this.#parts.mirror.welcome;
    }

    get scene() {
        return this.#parts.mirror.scene;
    }

    get view() {
        return this.#parts.mirror.view;
    }

    /** Of the latest frame. */
    get tick() {
        return this.#parts.mirror.tick;
    }

    /** Whether the server is holding something back. */
    get behind() {
        return this.#parts.mirror.behind;
    }

    /** @returns {readonly Entity[]} in no order */
    get entities() {
        return this.#parts.mirror.table;
    }

    get own() {
        return this.find(this.scene.own_id);
    }

    /**
     * @param {number} id
     * @returns {Entity | undefined}
     */
    find(id) {
        return this.#parts.mirror.find(id);
    }

    /**
     * @param {Entity} entity
     * @param {string} name
     * @returns {Value | undefined} none outside the property's audience, or for an unknown name
     */
    property(entity, name) {
        const { mirror, propertiesByName } = this.#parts;
        const info = propertiesByName.get(name);
        if (!info || !mirror.knows(entity, info.audience)) return undefined;
        return replicaOf(entity).values?.get(info) ?? defaultOf(info);
    }

    /**
     * @param {Entity} entity
     * @returns {readonly Status[]} known at level 1
     */
    statuses(entity) {
        return replicaOf(entity).statuses ?? [];
    }

    /** @returns {readonly number[]} what the player may cast, as places in `welcome.skills` */
    get skillIds() {
        return this.#skillIds;
    }

    /**
     * @param {number} skillId
     * @returns {number} from when it can be cast again, which may have passed
     */
    readyTick(skillId) {
        return this.#readyTicks.get(skillId) ?? 0;
    }

    /**
     * @param {number} skillId
     * @param {number} nowMs
     * @returns {number} 0 when it is ready
     */
    cooldownMs(skillId, nowMs) {
        return this.msUntil(this.readyTick(skillId), nowMs);
    }

    get stats() {
        const { ackCount, mispredictionCount } = this.#parts.predictor;
        return {
            receivedBytes: this.#receivedBytes,
            digestsChecked: this.#digestCount,
            acks: ackCount,
            mispredictions: mispredictionCount,
        };
    }

    /* ---- The clock, and positions ---- */

    /** The latest round trip. There is none until the first ping is answered. */
    get rttMs() {
        return this.#parts.clock.rttMs;
    }

    /**
     * The server's clock, with the fraction of the tick that has passed.
     * @param {number} nowMs
     */
    serverTick(nowMs) {
        return this.#parts.clock.serverTick(nowMs);
    }

    /**
     * @param {number} tick such as a status's end
     * @param {number} nowMs
     * @returns {number} 0 once it has come
     */
    msUntil(tick, nowMs) {
        if (tick <= this.tick) return 0;
        return Math.max(0, ((tick - this.serverTick(nowMs)) * 1000) / this.welcome.tick_hz);
    }

    /**
     * Where to draw an entity, in metres. A player that steers is at its predicted position.
     * @param {Entity} entity
     * @param {number} nowMs
     * @returns {wire.Point}
     */
    positionAt(entity, nowMs) {
        const { smoother, clock } = this.#parts;
        const isOwn = entity.id === this.scene.own_id;
        const predicted = isOwn && this.#isSteering ? this.predictedPosition(nowMs) : undefined;
        const position =
            predicted ?? smoother.positionAt(replicaOf(entity), clock.shownTick(nowMs));
        return isOwn ? this.#handover.applyTo(position, nowMs) : position;
    }

    /**
     * Where the server's model has an entity, with no smoothing.
     * @param {Entity} entity
     * @param {number} tick a whole number, from the latest frame's on
     */
    positionAtTick(entity, tick) {
        return this.#parts.mirror.positionOf(replicaOf(entity), tick);
    }

    /**
     * @param {number} nowMs
     * @returns {wire.Point | undefined} none for a spectator, or from a server that is too old
     */
    predictedPosition(nowMs) {
        return this.#parts.predictor.positionAt(nowMs);
    }

    /**
     * 0 is +x, and 90 is +y.
     * @param {Entity} entity
     */
    facingDeg(entity) {
        const { mirror, predictor } = this.#parts;
        const isSteered = entity.id === this.scene.own_id && this.#isSteering;
        return isSteered ? predictor.facingDeg : mirror.facingDegOf(replicaOf(entity));
    }

    /* ---- Intents. Each returns false if it came too fast, and throws at a bad argument. ---- */

    /**
     * Walks, and predicts it, until the next call. Call it when the input changes, or every frame.
     * @param {number | undefined} directionDeg none stands
     * @param {number} facingDeg
     * @param {number} nowMs
     * @param {number} [throttle] from 0 to 1, for an analogue stick
     */
    steer(directionDeg, facingDeg, nowMs, throttle = 1) {
        [directionDeg ?? 0, facingDeg, throttle].forEach(finite);
        this.#nowMs = nowMs;
        if (!this.#mayPredict()) return false;
        const share = directionDeg === undefined ? 0 : Math.min(throttle, 1);
        this.#parts.predictor.steer(directionDeg ?? 0, share, facingDeg, nowMs);
        this.#setSteering(true);
        return true;
    }

    /**
     * Instead of steer(), for a game with its own fixed step: sends one move now, and predicts it.
     * @param {number} direction in 65,536ths of a turn
     * @param {number} throttle in 256ths of the stride; 0 stands
     * @param {number} facing in 65,536ths of a turn
     */
    move(direction, throttle, facing) {
        const stride = {
            direction: wholeUpTo(direction, FULL_TURN - 1),
            throttle: wholeUpTo(throttle, FULL_THROTTLE),
        };
        if (!this.#mayPredict()) return false;
        this.#setSteering(true);
        return this.#parts.predictor.move(stride, wholeUpTo(facing, FULL_TURN - 1));
    }

    /** @param {wire.Point} point which the server walks to, around walls */
    walkTo(point) {
        return this.#walkByServer({ walk_to: finitePoint(point) });
    }

    /** @param {number} directionDeg which the server walks along, with no prediction */
    walk(directionDeg) {
        return this.#walkByServer({ walk_deg: finite(directionDeg) });
    }

    stop() {
        return this.#walkByServer({ stop: {} });
    }

    /** @param {number} facingDeg */
    face(facingDeg) {
        return this.#walkByServer({ face_deg: finite(facingDeg) });
    }

    /**
     * @param {number} skillId
     * @param {Entity | wire.Point} [aim] with none, around the player or along its facing
     */
    cast(skillId, aim) {
        const aimed = aim && ('id' in aim ? { target_id: aim.id } : { point: finitePoint(aim) });
        return this.#send({ intent: { cast: { skill_id: skillId, ...aimed } } });
    }

    /**
     * @param {number} scope a Scope
     * @param {string} text
     * @param {string} [toName] of a whisper
     */
    say(scope, text, toName = '') {
        return this.#chat({ say: { scope, text: chatBytes(text), to_name: nameBytes(toName) } });
    }

    /** @param {Entity} npc within 5 m */
    talkTo(npc) {
        return this.#send({ intent: { talk_to_id: npc.id } });
    }

    /**
     * @param {number} action a SocialIntentAction
     * @param {number} group the Scope of a party, a guild or friends
     * @param {string} [name] of the other player, or of the guild to found
     */
    social(action, group, name = '') {
        return this.#chat({ social: { action, group, name: nameBytes(name) } });
    }

    /**
     * Something of the game's own, which a script on the server handles.
     * @param {string} name
     * @param {Value[]} values
     */
    request(name, ...values) {
        return this.#send({ intent: { request: requestOf(name, values) } });
    }

    /**
     * For a spectator.
     * @param {number} sceneIndex a place in `welcome.scene_names`
     * @param {number} [focusId] a player whose view to take
     */
    watch(sceneIndex, focusId = 0) {
        return this.#send({ watch: { scene_index: sceneIndex, focus_id: focusId } });
    }

    /** @param {wire.Welcome} welcome */
    #makeParts(welcome) {
        const mirror = new Mirror(welcome);
        return {
            mirror,
            smoother: new Smoother(mirror),
            clock: new Clock(welcome.tick_hz),
            predictor: new Predictor(welcome.tick_hz, (move) => this.#write({ intent: { move } })),
            propertiesByName: new Map(welcome.properties.map((info) => [info.name, info])),
        };
    }

    /**
     * @param {wire.Frame} frame
     * @returns {ClientEvent[]}
     */
    #apply(frame) {
        const { welcome, bye, pong } = frame;
        if (bye) {
            this.#isOpen = false;
            return [{ type: 'bye', bye }];
        }
        if (pong?.id === this.#ping.id)
            this.#parts.clock.notePong(pong, this.#ping.sentMs, this.#nowMs);
        if (!frame.tick) return [];
        if (!welcome) return this.#applyTick(frame);

        this.#parts = this.#makeParts(welcome);
        this.#skillIds = [...welcome.skills.keys()];
        this.#isOpen = true;
        return [{ type: 'welcome', welcome }, ...this.#applyTick(frame)];
    }

    /** @param {wire.Frame} frame */
    #applyTick(frame) {
        if (!this.#isOpen) throw new Error('a frame comes before the welcome, or after the bye');
        const { mirror, clock, smoother, predictor } = this.#parts;
        const { tick, own_skills, cooldowns, combat_summary } = frame;
        const events = mirror.apply(frame);
        this.#digestCount += frame.has_digest ? 1 : 0;
        clock.noteFrame(tick, this.#nowMs);
        smoother.noteFrame(clock.shownTick(this.#nowMs));
        predictor.applyFrame(frame, mirror.scene, this.#nowMs);

        if (combat_summary) events.push({ type: 'summary', summary: combat_summary });
        if (own_skills) {
            this.#skillIds = own_skills.skill_ids;
            events.push({ type: 'skills', skillIds: own_skills.skill_ids });
        }
        if (cooldowns) {
            const { skill_ids, ticks_left } = cooldowns;
            this.#readyTicks = new Map(skill_ids.map((id, i) => [id, tick + ticks_left[i]]));
        }
        events.push({ type: 'frame', tick });
        return events;
    }

    #mayPredict() {
        return this.#isOpen && Boolean(this.welcome.features & Feature.FEATURE_PREDICTION);
    }

    /** @param {boolean} isSteering */
    #setSteering(isSteering) {
        if (isSteering === this.#isSteering) return;
        const { own } = this;
        const shown = own && this.positionAt(own, this.#nowMs);
        this.#isSteering = isSteering;
        this.#handover = new Correction();
        if (shown) this.#handover.hide(shown, this.positionAt(own, this.#nowMs), this.#nowMs);
    }

    /** @param {wire.Intent} intent */
    #walkByServer(intent) {
        if (!this.#isOpen) return false;
        this.#parts.predictor.finish(this.#nowMs);
        this.#setSteering(false);
        return this.#send({ intent });
    }

    /** @param {wire.Intent} intent */
    #chat(intent) {
        return this.#chatRate.spend(this.#nowMs) && this.#send({ intent });
    }

    /** @param {wire.ClientMessage} message */
    #send(message) {
        if (!this.#isOpen || !this.#messageRate.spend(this.#nowMs)) return false;
        this.#write(message);
        return true;
    }

    /** @param {wire.ClientMessage} message */
    #write(message) {
        const bytes = encodeMessage(message);
        if (bytes.length > MAX_MESSAGE_BYTES)
            throw new RangeError(`a message is at most ${MAX_MESSAGE_BYTES} bytes`);
        this.#output.push(bytes);
        this.#onOutput?.();
    }
}
