/** What is shown for a moment: enters and leaves, casts, and changes of health. */
import { headingDeg } from '../aim.js';
import { crossesView, isInView } from '../panels/words.js';
import { EntityKind, SkillInfoShape } from '../sightline/index.js';
import { Colour } from './palette.js';
import { projectileAt, skillColour, traceArea } from './skill_shapes.js';

/** @import { Crossing } from '../panels/words.js' */
/** @import { Client, Entity, Message, Point, SkillInfo } from '../sightline/index.js' */
/** @import { Pen } from './pen.js' */
/** @import { Stage } from './stage.js' */

/** @typedef {(pen: Pen, progress: number) => void} Painter progress goes from 0 to 1 */
/** @typedef {(pen: Pen, share: number) => Pen} Tracer makes a path of that share of a full size */

const MAX_EFFECTS = 300;
const FLASH_MS = 1300;
const AFTERGLOW_MS = 600;
const NUMBER_MS = 900;
const MARK_PIXELS = 14;
/** Numbers take these places in turn, so that the hits of one tick can each be read. */
const NUMBER_SHIFT_PIXELS = [22, -22, 44];

export class Effects {
    #stage;
    /** @type {{ startMs: number, lengthMs: number, paint: Painter }[]} */
    #running = [];
    #numberCount = 0;

    /** @param {Stage} stage */
    constructor(stage) {
        this.#stage = stage;
    }

    clear() {
        this.#running = [];
    }

    /**
     * @param {Pen} pen
     * @param {number} nowMs
     */
    draw(pen, nowMs) {
        this.#running = this.#running.filter((each) => nowMs < each.startMs + each.lengthMs);
        for (const { startMs, lengthMs, paint } of this.#running)
            if (nowMs >= startMs) paint(pen, (nowMs - startMs) / lengthMs);
    }

    /**
     * Crossing the outer ring flashes. Appearing or vanishing within it only glimmers.
     * @param {Client} client
     * @param {Crossing} crossing
     */
    showCrossing(client, crossing) {
        if (!crossesView(crossing)) return;
        const { entity, from, to } = crossing;
        const { camera } = this.#stage;
        const entered = isInView(to);
        const colour = entered ? Colour.enter : Colour.leave;
        const strength = (entered ? to : from) === client.view.radii_m.length ? 1 : 0.45;
        const lastSeen = client.positionAt(entity, performance.now());
        this.#add(FLASH_MS, (pen, progress) => {
            const at = to ? this.#stage.pixelOf(client, entity) : camera.toScreen(lastSeen);
            const reach = strength * Math.min(3 + 3.5 * camera.pixelsPerM, 16);
            const radius = 3 + reach * (entered ? Math.sqrt(progress) : 1 - progress);
            const fade = strength * (1 - progress ** 2);
            pen.circle(at, radius)
                .fill(colour, 0.25 * fade)
                .stroke(colour, fade, 2);
            pen.circle(at, 3).fill(colour, fade);
        });
    }

    /**
     * A projectile that ends nearby has struck something. A circle bursts there.
     * @param {Client} client
     * @param {Crossing} leave
     */
    showImpact(client, { entity, from }) {
        const skill = client.welcome.skills[entity.look];
        const wasNear = from < Math.max(2, client.view.radii_m.length);
        if (entity.kind !== EntityKind.KIND_PROJECTILE || !skill || !wasNear) return;
        const { camera } = this.#stage;
        const point = projectileAt(client, entity, performance.now());
        const burstM = skill.shape === SkillInfoShape.CIRCLE ? skill.radius_m : 0;
        this.#flare(skillColour(client, skill), 0, (pen) =>
            pen.circle(camera.toScreen(point), Math.max(burstM * camera.pixelsPerM, 6)),
        );
    }

    /**
     * @param {Client} client
     * @param {Message} message
     */
    showMessage(client, { cast, damage, heal }) {
        if (cast) this.#showCast(client, cast);
        if (damage) this.#showNumber(client, damage.subject_id, `−${damage.amount}`, Colour.harm);
        if (heal) this.#showNumber(client, heal.subject_id, `+${heal.amount}`, Colour.enter);
    }

    /** @param {Point} point where the player was told to walk */
    showDestination(point) {
        this.#add(AFTERGLOW_MS, (pen, progress) => {
            pen.circle(this.#stage.camera.toScreen(point), 10 * (1 - progress)).stroke(Colour.text);
        });
    }

    /**
     * @param {number} lengthMs
     * @param {Painter} paint
     */
    #add(lengthMs, paint, delayMs = 0) {
        this.#running.push({ startMs: performance.now() + delayMs, lengthMs, paint });
        if (this.#running.length > MAX_EFFECTS) this.#running.shift();
    }

    /**
     * @param {string} colour
     * @param {number} delayMs
     * @param {Tracer} trace
     */
    #flare(colour, delayMs, trace) {
        /** @type {Painter} */
        const paint = (pen, progress) => {
            trace(pen, 1)
                .fill(colour, 0.45 * (1 - progress))
                .stroke(colour, 1 - progress, 2);
        };
        this.#add(AFTERGLOW_MS, paint, delayMs);
    }

    /**
     * @param {Client} client
     * @param {number} subjectId
     * @param {string} text
     * @param {string} colour
     */
    #showNumber(client, subjectId, text, colour) {
        const subject = client.find(subjectId);
        if (!subject) return;
        const shift = NUMBER_SHIFT_PIXELS[this.#numberCount++ % NUMBER_SHIFT_PIXELS.length];
        this.#add(NUMBER_MS, (pen, progress) => {
            const { x, y } = this.#stage.pixelOf(client, subject);
            pen.label(text, { x: x + shift, y: y - 22 * progress }, colour, 1 - progress ** 3);
        });
    }

    /**
     * The area fills during the wind-up, and flares when the skill lands.
     * @param {Client} client
     * @param {NonNullable<Message['cast']>} cast
     */
    #showCast(client, cast) {
        const skill = client.welcome.skills[cast.skill_id];
        const caster = client.find(cast.caster_id);
        if (!skill || !caster) return;
        const colour = skillColour(client, skill);
        const trace = this.#tracerOf(client, cast, skill, caster);
        this.#add(skill.windup_ms, (pen, progress) => {
            trace(pen, 1).stroke(colour, 0.8);
            trace(pen, progress).fill(colour, 0.25);
        });
        if (!skill.projectile_speed_m_s) this.#flare(colour, skill.windup_ms, trace);
    }

    /**
     * @param {Client} client
     * @param {NonNullable<Message['cast']>} cast
     * @param {SkillInfo} skill
     * @param {Entity} caster
     * @returns {Tracer}
     */
    #tracerOf(client, cast, skill, caster) {
        const { camera } = this.#stage;
        const pixelOf = (/** @type {Entity} */ entity) => this.#stage.pixelOf(client, entity);
        if (skill.shape === SkillInfoShape.SINGLE) {
            const target = client.find(cast.target_id) ?? caster;
            return target === caster
                ? (pen, share) => pen.circle(pixelOf(caster), MARK_PIXELS * share)
                : (pen) => pen.line(pixelOf(caster), pixelOf(target));
        }
        const origin = client.positionAt(caster, performance.now());
        const aim = cast.aim ?? origin;
        const facingDeg = headingDeg(origin, aim);
        const isCircle = skill.shape === SkillInfoShape.CIRCLE;
        return (pen, share) => {
            const at = isCircle ? camera.toScreen(aim) : pixelOf(caster);
            return traceArea(pen, skill, { at, facingDeg, pixelsPerM: camera.pixelsPerM }, share);
        };
    }
}
