/** The picture of one mirror: both canvases, the camera, and the pointer over them. */
import { element } from '../panels/dom.js';
import { Animator } from './animator.js';
import { Camera } from './camera.js';
import { Effects } from './effects.js';
import { drawEntities, spriteRadius } from './entities.js';
import { Ground } from './ground.js';
import { Colour } from './palette.js';
import { Pen } from './pen.js';
import { drawRings } from './rings.js';

/** @import { Entity, Mirror } from '../client/mirror.js' */
/** @import { Frame, Point } from '../generated/protocol.js' */
/** @import { Sprite } from './animator.js' */

const PICK_PIXELS = 14;
const ZOOM_PER_WHEEL_PIXEL = 0.0015;

/**
 * Keeps a second finger, and a press of any button but the main one, from every later listener.
 * @param {HTMLElement} node
 */
function hideOtherPointers(node) {
    /** @param {PointerEvent} event */
    const hide = (event) => {
        if (!event.isPrimary || (event.type === 'pointerdown' && event.button !== 0))
            event.stopImmediatePropagation();
    };
    for (const phase of /** @type {const} */ (['down', 'move', 'up', 'leave']))
        node.addEventListener(`pointer${phase}`, hide);
}

export class Stage {
    canvas = element('actors', HTMLCanvasElement);
    camera = new Camera();
    effects = new Effects(this);
    /** @type {Point | undefined} in pixels, while it is over the canvas */
    pointer;
    followsViewer = true;
    targetId = 0;

    #pen = new Pen(this.canvas);
    #ground = new Ground(element('ground', HTMLCanvasElement));
    /** @type {Animator | undefined} */
    #animator;
    /** @type {Sprite[]} */
    #sprites = [];
    #drawnAtMs = -Infinity;

    constructor() {
        const { canvas, camera } = this;
        const measure = () => camera.resize(canvas.clientWidth, canvas.clientHeight);
        measure();
        new ResizeObserver(measure).observe(canvas);
        hideOtherPointers(canvas);
        canvas.onpointermove = canvas.onpointerdown = (event) => {
            this.pointer = { x: event.offsetX, y: event.offsetY };
        };
        canvas.onpointerleave = () => {
            this.pointer = undefined;
        };
        canvas.onwheel = (event) => {
            event.preventDefault();
            const middle = { x: camera.width / 2, y: camera.height / 2 };
            const held = this.followsViewer ? middle : (this.pointer ?? middle);
            camera.zoom(Math.exp(-event.deltaY * ZOOM_PER_WHEEL_PIXEL), held);
        };
    }

    /**
     * @param {Mirror} mirror
     * @param {Frame} frame just applied to it
     */
    onFrame(mirror, frame) {
        // A server that has restarted gives the same ids to others.
        if (frame.welcome) this.targetId = 0;
        if (frame.scene) {
            this.#animator = new Animator(mirror);
            this.effects.clear();
            this.#drawnAtMs = -Infinity;
            if (frame.scene.name) this.#ground.load(frame.scene.index);
        }
        this.#animator?.keepTime(performance.now());
        for (const message of frame.messages) this.effects.showMessage(mirror, message);
    }

    /**
     * Zooms so that the viewer's rings take this share of the screen.
     * @param {Mirror} mirror
     * @param {number} share
     */
    frameRings({ view }, share) {
        const acrossM = (2 * (Math.max(1, ...view.radii_m) + view.margin_m)) / share;
        this.camera.fit(acrossM, acrossM);
    }

    /** @param {Entity} entity */
    pixelOf(entity) {
        return this.camera.toScreen(this.#animator?.placeOf(entity) ?? this.camera.centre);
    }

    /** @param {(entity: Entity) => boolean} [isWanted] */
    entityUnderPointer(isWanted = () => true) {
        const { pointer } = this;
        if (!pointer) return undefined;
        let nearest;
        let least = PICK_PIXELS ** 2;
        for (const { entity, at } of this.#sprites) {
            const squared = (at.x - pointer.x) ** 2 + (at.y - pointer.y) ** 2;
            if (squared < least && isWanted(entity)) [nearest, least] = [entity, squared];
        }
        return nearest;
    }

    /**
     * @param {Mirror} mirror
     * @param {number} nowMs
     */
    draw(mirror, nowMs) {
        const { camera } = this;
        const { viewer } = mirror;
        const pen = this.#pen;
        this.#moveOn(viewer, nowMs);

        this.#ground.draw(camera);
        pen.clear(camera);
        if (viewer) drawRings(pen, mirror.view, this.pixelOf(viewer), camera.pixelsPerM);
        drawEntities(pen, mirror, this.#sprites, camera.pixelsPerM);
        const target = mirror.find(this.targetId);
        if (target)
            pen.circle(this.pixelOf(target), spriteRadius(camera.pixelsPerM) + 5).stroke(
                Colour.harm,
                1,
                2,
            );
        this.effects.draw(pen, nowMs);
    }

    /**
     * @param {Entity | undefined} viewer
     * @param {number} nowMs
     */
    #moveOn(viewer, nowMs) {
        if (!this.#animator) return;
        this.#animator.advance(nowMs);
        if (viewer && this.followsViewer) this.camera.lookAt(this.#animator.placeOf(viewer));
        this.camera.glide(nowMs - this.#drawnAtMs);
        this.#sprites = this.#animator.project(this.camera);
        this.#drawnAtMs = nowMs;
    }
}
