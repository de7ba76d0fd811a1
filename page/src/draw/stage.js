/** The picture of one client: both canvases, the camera, and the pointer over them. */
import { distance } from '../aim.js';
import { element } from '../panels/dom.js';
import { isSkillEntity } from '../panels/words.js';
import { Camera } from './camera.js';
import { Effects } from './effects.js';
import { drawEntities, spriteRadius } from './entities.js';
import { listenToGestures } from './gestures.js';
import { Ground } from './ground.js';
import { Colour } from './palette.js';
import { Pen } from './pen.js';
import { drawRings } from './rings.js';
import { drawSkillEntity } from './skill_shapes.js';

/** @import { Client, ConnectionEvent, Entity, Point } from '../sightline/index.js' */
/** @import { Sprite } from './entities.js' */
/** @import { PointerInput } from './gestures.js' */

const PICK_PIXELS = matchMedia('(pointer: coarse)').matches ? 22 : 14;
const ZOOM_PER_PRESS = 1.5;
const STICK_PIXELS = 36;

export class Stage {
    camera = new Camera();
    effects = new Effects(this);
    /** @type {PointerInput | undefined} the open view */
    input;
    /** @type {Point | undefined} in pixels, while a mouse is over the canvas */
    pointer;
    /** @type {{ from: Point, to: Point } | undefined} while a drag steers the player */
    stick;
    followsViewer = true;
    targetId = 0;

    #pen = new Pen(element('actors', HTMLCanvasElement));
    #ground = new Ground(element('ground', HTMLCanvasElement));
    /** @type {Sprite[]} those on the screen */
    #sprites = [];
    #drawnAtMs = -Infinity;

    constructor() {
        const { canvas } = this.#pen;
        const measure = () => this.camera.resize(canvas.clientWidth, canvas.clientHeight);
        measure();
        new ResizeObserver(measure).observe(canvas);
        listenToGestures(canvas, {
            onTap: (pixel) => this.input?.onTap(pixel),
            onDrag: (from, to) => this.input?.onDrag(from, to),
            onDragEnd: () => this.input?.onDragEnd(),
            onZoom: (factor, pixel) => this.#zoom(factor, pixel),
            onHover: (pixel) => (this.pointer = pixel),
        });
        const zooms = { 'zoom-in': ZOOM_PER_PRESS, 'zoom-out': 1 / ZOOM_PER_PRESS };
        for (const [id, factor] of Object.entries(zooms)) {
            const button = element(id, HTMLElement);
            button.onclick = () => {
                button.blur();
                this.#zoom(factor);
            };
        }
    }

    /**
     * @param {ConnectionEvent} event
     * @param {Client} client
     */
    onEvent(event, client) {
        if (event.type === 'message') this.effects.showMessage(client, event.message);
        if (event.type === 'leave') this.effects.showImpact(client, event);
        if (event.type !== 'scene') return;
        // A server that has restarted gives the same ids to others.
        this.targetId = 0;
        this.effects.clear();
        this.#drawnAtMs = -Infinity;
        this.#ground.load(event.scene);
    }

    /**
     * Zooms so that the viewer's rings take this share of the screen.
     * @param {Client} client
     * @param {number} share
     * @param {number} leastPixelsPerM
     */
    frameRings({ view }, share, leastPixelsPerM) {
        const acrossM = (2 * (Math.max(1, ...view.radii_m) + view.margin_m)) / share;
        this.camera.fit(acrossM, acrossM, leastPixelsPerM);
    }

    /**
     * @param {Client} client
     * @param {Entity} entity
     */
    pixelOf(client, entity) {
        return this.camera.toScreen(client.positionAt(entity, this.#drawnAtMs));
    }

    /**
     * @param {Point | undefined} pixel
     * @param {(entity: Entity) => boolean} [isWanted]
     */
    entityNear(pixel, isWanted = () => true) {
        if (!pixel) return undefined;
        let nearest;
        let least = PICK_PIXELS ** 2;
        for (const { entity, at } of this.#sprites) {
            const squared = (at.x - pixel.x) ** 2 + (at.y - pixel.y) ** 2;
            if (squared < least && isWanted(entity)) [nearest, least] = [entity, squared];
        }
        return nearest;
    }

    /**
     * @param {Client} client
     * @param {number} nowMs
     */
    draw(client, nowMs) {
        const { camera } = this;
        const pen = this.#pen;
        const viewer = client.find(client.view.entity_id);
        if (viewer && this.followsViewer) camera.lookAt(client.positionAt(viewer, nowMs));
        camera.glide(nowMs - this.#drawnAtMs);
        this.#drawnAtMs = nowMs;

        this.#ground.draw(camera);
        pen.clear(camera);
        if (viewer) drawRings(pen, client.view, this.pixelOf(client, viewer), camera.pixelsPerM);
        this.#sprites = [];
        for (const entity of client.entities) {
            if (isSkillEntity(entity)) {
                drawSkillEntity(pen, camera, client, entity, nowMs);
                continue;
            }
            const at = this.pixelOf(client, entity);
            if (camera.shows(at)) this.#sprites.push({ entity, at });
        }
        drawEntities(pen, client, this.#sprites, camera.pixelsPerM, nowMs);
        this.#drawTarget(client);
        this.effects.draw(pen, nowMs);
        if (this.stick) this.#drawStick(this.stick);
    }

    /** @param {Client} client */
    #drawTarget(client) {
        const target = client.find(this.targetId);
        if (!target || target.id === client.view.entity_id) return;
        const radius = spriteRadius(this.camera.pixelsPerM) + 7;
        this.#pen.circle(this.pixelOf(client, target), radius).stroke(Colour.harm, 1, 2);
    }

    /** @param {{ from: Point, to: Point }} stick */
    #drawStick({ from, to }) {
        const share = Math.min(1, STICK_PIXELS / distance(from, to));
        const knob = { x: from.x + (to.x - from.x) * share, y: from.y + (to.y - from.y) * share };
        this.#pen.circle(from, STICK_PIXELS).fill(Colour.text, 0.06).stroke(Colour.text, 0.3);
        this.#pen.circle(knob, STICK_PIXELS / 2).fill(Colour.text, 0.3);
    }

    /**
     * @param {number} factor
     * @param {Point} [pixel] stays over the same ground, unless the camera follows someone
     */
    #zoom(factor, pixel) {
        const { camera } = this;
        const middle = { x: camera.width / 2, y: camera.height / 2 };
        camera.zoom(factor, this.followsViewer ? middle : (pixel ?? middle));
    }
}
