/** The Watch view: a spectator of a whole scene, who picks a player and pans about. */
import { EntityKind } from './generated/protocol.js';
import { element } from './panels/dom.js';

/** @import { Link } from './client/link.js' */
/** @import { Entity, Mirror } from './client/mirror.js' */
/** @import { Stage } from './draw/stage.js' */
/** @import { Frame, Point } from './generated/protocol.js' */

const RINGS_SHARE = 0.74;
const SCENE_SHARE = 0.96;
const LEAST_DRAG_PIXELS = 4;
/** How long a chosen player has to come into focus, before another is chosen. */
const PATIENCE_MS = 1500;

/** @param {Entity} entity */
const isPlayer = (entity) => entity.kind === EntityKind.KIND_PLAYER;

export class WatchView {
    #stage;
    #link;
    #scenes = element('scenes', HTMLSelectElement);
    #askedAtMs = -Infinity;
    /** Whether to zoom to the rings when they next come. */
    #awaitsRings = true;
    /** @type {{ pixel: Point, held: Point, hasMoved: boolean } | undefined} */
    #press;

    /**
     * @param {Stage} stage
     * @param {Link} link
     * @param {AbortSignal} signal ends the view
     */
    constructor(stage, link, signal) {
        this.#stage = stage;
        this.#link = link;
        /** @type {[HTMLElement, string, (event: any) => void][]} */
        const handlers = [
            [stage.canvas, 'pointerdown', (event) => this.#onPress(event)],
            [stage.canvas, 'pointermove', () => this.#onMove()],
            [stage.canvas, 'pointerup', () => this.#onRelease()],
            [stage.canvas, 'pointercancel', () => (this.#press = undefined)],
            [this.#scenes, 'change', () => this.#ask(0)],
            [element('follow', HTMLElement), 'click', () => this.#follow()],
            [element('overview', HTMLElement), 'click', () => this.#showWholeScene()],
        ];
        for (const [node, type, handler] of handlers)
            node.addEventListener(type, handler, { signal });
    }

    /**
     * @param {Mirror} mirror
     * @param {Frame} frame
     */
    onFrame(mirror, frame) {
        if (frame.welcome) this.#listScenes(mirror.welcome.scene_names);
        if (frame.scene) {
            this.#showWholeScene();
            this.#awaitsRings = true;
        }
        // The list leads, and the server follows: each connection starts in the first scene.
        if (mirror.scene.index !== this.#scenes.selectedIndex) return this.#ask(0);
        if (mirror.viewer && this.#awaitsRings) this.#follow();
        if (!mirror.viewer && performance.now() - this.#askedAtMs > PATIENCE_MS)
            this.#pickSomeone(mirror);
    }

    /** @param {string[]} names */
    #listScenes(names) {
        const chosen = this.#scenes.value;
        this.#scenes.replaceChildren(
            ...names.map((name) => new Option(name, name, false, name === chosen)),
        );
    }

    /** @param {number} focusId */
    #ask(focusId) {
        const watch = { scene_index: this.#scenes.selectedIndex, focus_id: focusId };
        if (this.#link.send({ watch })) this.#askedAtMs = focusId ? performance.now() : -Infinity;
    }

    /**
     * The player nearest to the middle of the picture, so that there is always a view to see.
     * @param {Mirror} mirror
     */
    #pickSomeone(mirror) {
        const { camera } = this.#stage;
        const { width_m, height_m } = mirror.scene;
        const middle = this.#awaitsRings ? { x: width_m / 2, y: height_m / 2 } : camera.centre;
        const awayM = (/** @type {Entity} */ entity) => {
            const { x, y } = mirror.positionOf(entity, mirror.tick);
            return Math.hypot(x - middle.x, y - middle.y);
        };
        const [nearest] = mirror.table.filter(isPlayer).sort((a, b) => awayM(a) - awayM(b));
        if (nearest) this.#ask(nearest.id);
    }

    #follow() {
        const { mirror } = this.#link;
        if (!mirror?.viewer) return;
        this.#awaitsRings = false;
        this.#stage.followsViewer = true;
        this.#stage.frameRings(mirror, RINGS_SHARE);
    }

    #showWholeScene() {
        const scene = this.#link.mirror?.scene;
        if (!scene) return;
        this.#stage.followsViewer = false;
        this.#stage.camera.lookAt({ x: scene.width_m / 2, y: scene.height_m / 2 });
        this.#stage.camera.fit(scene.width_m / SCENE_SHARE, scene.height_m / SCENE_SHARE);
    }

    /** @param {PointerEvent} event */
    #onPress(event) {
        const { canvas, camera, pointer } = this.#stage;
        canvas.setPointerCapture(event.pointerId);
        this.#press = pointer && { pixel: pointer, held: camera.toScene(pointer), hasMoved: false };
    }

    #onMove() {
        const press = this.#press;
        const { camera, pointer } = this.#stage;
        if (!press || !pointer) return;
        const movedPixels = Math.hypot(pointer.x - press.pixel.x, pointer.y - press.pixel.y);
        press.hasMoved ||= movedPixels > LEAST_DRAG_PIXELS;
        if (!press.hasMoved) return;
        this.#stage.followsViewer = this.#awaitsRings = false;
        camera.drag(press.held, pointer);
    }

    #onRelease() {
        const clicked = this.#press?.hasMoved === false && this.#stage.entityUnderPointer(isPlayer);
        if (clicked) this.#ask(clicked.id);
        this.#press = undefined;
    }
}
