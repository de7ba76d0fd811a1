/** The lower canvas: a scene's ground, walls and portals. It is redrawn only when they move. */
import { fetchJson } from '../fetch.js';
import { element } from '../panels/dom.js';
import { Colour } from './palette.js';
import { Pen } from './pen.js';

/** @import { Scene } from '../sightline/index.js' */
/** @import { Camera } from './camera.js' */

/**
 * @typedef {object} SceneMap as /maps/N.json gives it
 * @property {number} width_m
 * @property {number} height_m
 * @property {{ cell_m: number, rectangles: number[][] }} walls
 * @property {{ to: string, x_m: number, y_m: number, width_m: number, height_m: number }[]} portals
 */

const LEAST_GRID_PIXELS = 30;
const LEAST_PORTAL_PIXELS = 5;
const FIRST_RETRY_MS = 500;
const SLOWEST_RETRY_MS = 8000;

export class Ground {
    #pen;
    /** @type {SceneMap | undefined} */
    #map;
    /** @type {Scene | undefined} */
    #scene;
    /** @type {Map<string, SceneMap>} by scene, for when the page's node has gone and play goes on */
    #earlierMaps = new Map();
    #drawnFrom = '';

    /** @param {HTMLCanvasElement} canvas */
    constructor(canvas) {
        this.#pen = new Pen(canvas);
    }

    /**
     * Keeps trying until the map has come, or another scene has.
     * @param {Scene} scene
     */
    async load(scene) {
        const warning = element('no-map', HTMLElement);
        this.#scene = scene;
        this.#show(undefined);
        warning.hidden = true;
        for (let waitMs = FIRST_RETRY_MS; scene.name && this.#scene === scene; waitMs *= 2) {
            const map =
                (await fetchJson(`maps/${scene.index}.json`)) ?? this.#earlierMaps.get(scene.name);
            if (map) this.#earlierMaps.set(scene.name, map);
            if (this.#scene !== scene) return;
            warning.hidden = Boolean(map);
            if (map) return this.#show(map);
            await new Promise((resume) => setTimeout(resume, Math.min(waitMs, SLOWEST_RETRY_MS)));
        }
    }

    /** @param {SceneMap | undefined} map */
    #show(map) {
        this.#map = map;
        this.#drawnFrom = '';
    }

    /** @param {Camera} camera */
    draw(camera) {
        const { width, height, centre, pixelsPerM } = camera;
        const from = [width, height, centre.x, centre.y, pixelsPerM, devicePixelRatio].join();
        if (from === this.#drawnFrom) return;
        this.#drawnFrom = from;
        this.#pen.clear(camera);
        if (!this.#map) return;
        this.#drawFloor(camera, this.#map);
        this.#drawWalls(camera, this.#map.walls);
        for (const portal of this.#map.portals) this.#drawPortal(camera, portal);
    }

    /**
     * @param {Camera} camera
     * @param {SceneMap} map
     */
    #drawFloor(camera, map) {
        const { x, y } = camera.toScreen({ x: 0, y: 0 });
        const width = map.width_m * camera.pixelsPerM;
        const height = map.height_m * camera.pixelsPerM;
        this.#pen.rectangles(Colour.ground)(x, y, width, height);

        const gridM = 10 ** Math.ceil(Math.log10(LEAST_GRID_PIXELS / camera.pixelsPerM));
        const spacing = gridM * camera.pixelsPerM;
        const rule = this.#pen.rectangles(Colour.grid);
        for (let at = spacing; at < width; at += spacing) rule(x + at, y, 1, height);
        for (let at = spacing; at < height; at += spacing) rule(x, y + at, width, 1);
    }

    /**
     * @param {Camera} camera
     * @param {SceneMap['walls']} walls
     */
    #drawWalls(camera, { cell_m, rectangles }) {
        const origin = camera.toScreen({ x: 0, y: 0 });
        const cell = cell_m * camera.pixelsPerM;
        const fill = this.#pen.rectangles(Colour.wall);
        for (const [column, row, columns, rows] of rectangles) {
            const x = origin.x + column * cell;
            const y = origin.y + row * cell;
            // The extra pixel hides the seams between one wall's rectangles.
            const width = columns * cell + 1;
            const height = rows * cell + 1;
            if (x < camera.width && y < camera.height && x + width > 0 && y + height > 0)
                fill(x, y, width, height);
        }
    }

    /**
     * @param {Camera} camera
     * @param {SceneMap['portals'][number]} portal
     */
    #drawPortal(camera, { to, x_m, y_m, width_m, height_m }) {
        const { x, y } = camera.toScreen({ x: x_m, y: y_m });
        const width = Math.max(width_m * camera.pixelsPerM, LEAST_PORTAL_PIXELS);
        const height = Math.max(height_m * camera.pixelsPerM, LEAST_PORTAL_PIXELS);
        this.#pen.rectangles(Colour.portal, 0.7)(x, y, width, height);
        this.#pen.label(`to ${to}`, { x: x + width / 2, y: y - 9 }, Colour.portal);
    }
}
