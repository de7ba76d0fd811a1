/** What is shown for a moment: enters and leaves, casts, and changes of health. */
import { isInView } from '../client/mirror.js';
import { SkillInfoShape } from '../generated/protocol.js';
import { Colour, levelColour } from './palette.js';

/** @import { Crossing, Entity, Mirror } from '../client/mirror.js' */
/** @import { Cast, HealthChange, Message, Point, SkillInfo } from '../generated/protocol.js' */
/** @import { Pen } from './pen.js' */
/** @import { Stage } from './stage.js' */

/** @typedef {(pen: Pen, progress: number) => void} Painter progress goes from 0 to 1 */

const MAX_EFFECTS = 300;
const FLASH_MS = 1300;
const AFTERGLOW_MS = 600;
const NUMBER_MS = 900;

export class Effects {
    #stage;
    /** @type {{ startMs: number, lengthMs: number, paint: Painter }[]} */
    #running = [];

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
     * @param {Mirror} mirror
     * @param {Crossing} crossing
     */
    showCrossing({ view }, { entity, from, to }) {
        if (isInView(from) === isInView(to)) return;
        const entered = isInView(to);
        const colour = entered ? Colour.enter : Colour.leave;
        const strength = (entered ? to : from) === view.radii_m.length ? 1 : 0.45;
        this.#add(FLASH_MS, (pen, progress) => {
            const at = this.#stage.pixelOf(entity);
            const reach = strength * Math.min(3 + 3.5 * this.#stage.camera.pixelsPerM, 16);
            const radius = 3 + reach * (entered ? Math.sqrt(progress) : 1 - progress);
            const fade = strength * (1 - progress ** 2);
            pen.circle(at, radius)
                .fill(colour, 0.25 * fade)
                .stroke(colour, fade, 2);
            pen.circle(at, 3).fill(colour, fade);
        });
    }

    /**
     * @param {Mirror} mirror
     * @param {Message} message
     */
    showMessage(mirror, { cast, damage, heal }) {
        if (cast) this.#showCast(mirror, cast);
        if (damage) this.#showHealthChange(mirror, damage, '−', Colour.harm);
        if (heal) this.#showHealthChange(mirror, heal, '+', Colour.enter);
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
     * @param {Mirror} mirror
     * @param {HealthChange} change
     * @param {string} sign
     * @param {string} colour
     */
    #showHealthChange(mirror, { subject_id, amount }, sign, colour) {
        const subject = mirror.find(subject_id);
        if (!subject) return;
        this.#add(NUMBER_MS, (pen, progress) => {
            const { x, y } = this.#stage.pixelOf(subject);
            pen.label(
                sign + amount,
                { x: x + 18, y: y - 22 * progress },
                colour,
                1 - progress ** 3,
            );
        });
    }

    /**
     * The area fills during the wind-up, and flares when the skill lands.
     * @param {Mirror} mirror
     * @param {Cast} cast
     */
    #showCast(mirror, cast) {
        const skill = mirror.welcome.skills[cast.skill_id];
        const caster = mirror.find(cast.caster_id);
        if (!skill || !caster) return;
        const colour = skill.damage ? Colour.harm : skill.heal ? Colour.enter : levelColour(1);
        const trace = this.#tracerOf(mirror, cast, skill, caster);
        /** @type {Painter} */
        const windUp = (pen, progress) => {
            trace(pen, 1).stroke(colour, 0.8);
            trace(pen, progress).fill(colour, 0.25);
        };
        /** @type {Painter} */
        const land = (pen, progress) => {
            trace(pen, 1)
                .fill(colour, 0.45 * (1 - progress))
                .stroke(colour, 1 - progress, 2);
        };
        this.#add(skill.windup_ms, windUp);
        this.#add(AFTERGLOW_MS, land, skill.windup_ms);
    }

    /**
     * @param {Mirror} mirror
     * @param {Cast} cast
     * @param {SkillInfo} skill
     * @param {Entity} caster
     * @returns {(pen: Pen, share: number) => Pen} makes a path of that share of the area's size
     */
    #tracerOf(mirror, cast, skill, caster) {
        const stage = this.#stage;
        const origin = mirror.positionOf(caster, mirror.tick);
        const aim = cast.aim ?? origin;
        const radius = (/** @type {number} */ share) =>
            share * skill.radius_m * stage.camera.pixelsPerM;

        if (skill.shape === SkillInfoShape.CIRCLE)
            return (pen, share) => pen.circle(stage.camera.toScreen(aim), radius(share));

        if (skill.shape === SkillInfoShape.SECTOR) {
            const facing = Math.atan2(aim.y - origin.y, aim.x - origin.x);
            const half = (skill.angle_deg / 360) * Math.PI;
            return (pen, share) => {
                const apex = stage.pixelOf(caster);
                pen.line(apex).context.arc(
                    apex.x,
                    apex.y,
                    radius(share),
                    facing - half,
                    facing + half,
                );
                pen.context.closePath();
                return pen;
            };
        }

        const target = mirror.find(cast.target_id) ?? caster;
        if (target === caster) return (pen, share) => pen.circle(stage.pixelOf(caster), 14 * share);
        return (pen) => pen.line(stage.pixelOf(caster), stage.pixelOf(target));
    }
}
