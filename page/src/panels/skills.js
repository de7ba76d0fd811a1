/** A button for each of the player's own skills, which shows its cooldown and its cost. */
import { keyOfSkill } from '../keys.js';
import { SkillInfoShape } from '../sightline/index.js';
import { element, make, quoted } from './dom.js';
import { enumWords } from './words.js';

/** @import { Client, SkillInfo } from '../sightline/index.js' */

/** @param {SkillInfo} skill */
function describe(skill) {
    const facts = [
        enumWords(SkillInfoShape, skill.shape),
        skill.range_m && `range ${+skill.range_m.toFixed(1)} m`,
        skill.radius_m && `radius ${+skill.radius_m.toFixed(1)} m`,
        skill.damage && `${skill.damage} damage`,
        skill.heal && `heals ${skill.heal}`,
        skill.status && `gives ${skill.status}`,
        skill.linger_ms && `lingers ${skill.linger_ms / 1000} s`,
        skill.cost && `costs ${skill.cost} ${skill.resource}`,
        skill.cooldown_ms && `every ${skill.cooldown_ms / 1000} s`,
    ];
    return facts.filter(Boolean).join(', ');
}

/**
 * @param {Client} client
 * @param {(skillId: number) => void} cast
 */
export function showSkills({ skillIds, welcome }, cast) {
    const buttons = skillIds.map((skillId, place) => {
        const skill = welcome.skills[skillId];
        const button = make('button', '', make('kbd', '', keyOfSkill(place)), quoted(skill.name));
        if (skill.cost) button.append(make('small', 'cost', String(skill.cost)));
        button.title = describe(skill);
        // A browser makes no click for a second finger, and the first may be steering.
        button.onpointerup = (event) => event.isPrimary || cast(skillId);
        button.onclick = () => {
            button.blur();
            cast(skillId);
        };
        return button;
    });
    element('skills', HTMLElement).replaceChildren(...buttons);
}

/**
 * @param {Client} client
 * @param {number} nowMs
 */
export function showReadiness(client, nowMs) {
    const buttons = element('skills', HTMLElement).querySelectorAll('button');
    for (const [place, skillId] of client.skillIds.entries()) {
        const { cooldown_ms, cost, resource } = client.welcome.skills[skillId];
        const leftMs = client.cooldownMs(skillId, nowMs);
        const held = client.own && client.property(client.own, resource);
        const button = buttons[place];
        button.style.backgroundSize = `${leftMs && Math.ceil((100 * leftMs) / cooldown_ms)}%`;
        button.classList.toggle('cooling', leftMs > 0);
        button.classList.toggle('unaffordable', Number(held) < cost);
    }
}
