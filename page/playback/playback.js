// The page of `client_sim scenario --html`. client_sim/scenario/playback.c writes its records.
import {
    drawArea,
    drawCaption,
    drawEffect,
    drawEntity,
    drawGround,
    drawMiss,
    drawTrail,
    drawView,
    inSameScene,
} from './drawing.js';

/**
 * @import { Camera, Entity, Frame, Note, Pen, Point, SceneMap, Shape } from './drawing.js'
 * @typedef {{ tick: number, line: number, names: Record<string, null>, report: string }} Failure
 * @typedef {{
 *     file: string, result: string, report: string, source: string, frames: Frame[],
 *     failures: Failure[], maps: Record<string, SceneMap | null>, skills: Record<string, Shape>,
 * }} Run
 */

const TICK_MS = 100;
const PAST_STRIKES = 3;
const TRAIL_TICKS = 50;
const LISTED_NOTES = 200;
const NEIGHBOURHOOD_M = 25;

/** @type {<T extends HTMLElement>(id: string, type: new () => T) => T} */
function element(id, type) {
    const found = document.getElementById(id);
    if (!(found instanceof type)) throw new Error(`the page has no #${id}`);
    return found;
}

const canvas = element('view', HTMLCanvasElement);
const scrubber = element('scrubber', HTMLInputElement);
const fileChoice = element('file', HTMLSelectElement);
const followChoice = element('follow', HTMLSelectElement);
const playButton = element('play', HTMLButtonElement);
const sourceList = element('source', HTMLOListElement);
const noteList = element('notes', HTMLUListElement);

/** A file that could not be read has only its name, result and report. @type {Run[]} */
const runs = JSON.parse(element('records', HTMLScriptElement).text).map(
    (/** @type {Partial<Run>} */ record) => ({ source: '', frames: [], failures: [], ...record }),
);

let run = runs[0];
let position = 0;
/** @type {Failure | undefined} */
let failure;
/** @type {Camera} */
let camera = { x: 0, y: 0, pixelsPerMetre: 20 };
let timer = 0;

// ---- What the frames hold ----

/** @type {(entity: Entity) => boolean} */
const isEffect = ({ kind }) => kind === 'projectile' || kind === 'area';

/** @type {(tick: number) => number} */
const positionOf = (tick) => tick - (run.frames[0]?.tick ?? 0);

/** As it last stood, up to a position. @type {(fits: (entity: Entity) => boolean, last: number) => Entity | undefined} */
function lastSeen(fits, last) {
    for (let at = last; at >= 0; at--) {
        const entity = run.frames[at]?.entities.find(fits);
        if (entity) return entity;
    }
    return undefined;
}

function followed() {
    /** @type {(entity: Entity) => boolean} */
    const fits = (entity) => entity.name === followChoice.value && !isEffect(entity);
    return lastSeen(fits, position) ?? lastSeen(fits, run.frames.length - 1);
}

/** The latest up to this tick, oldest first. @type {(most: number, fits?: (note: Note) => boolean) => Note[]} */
function latestNotes(most, fits = () => true) {
    /** @type {Note[]} */
    let notes = [];
    for (let at = position; at >= 0 && notes.length < most; at--)
        notes = [...(run.frames[at]?.notes.filter(fits) ?? []), ...notes];
    return notes.slice(-most);
}

/** All of this tick's, and a few before them. @type {(focus: Entity) => Note[]} */
function shownStrikes(focus) {
    /** @type {(note: Note) => boolean} */
    const fits = (note) => note.area !== undefined && inSameScene(note, focus);
    return latestNotes(
        Math.max(PAST_STRIKES, run.frames[position].notes.filter(fits).length),
        fits,
    );
}

// ---- The canvas ----

/** Frames the one that is followed, those in the failed line, and the strikes around them. */
function aimCamera() {
    const focus = followed();
    if (!focus) return;
    /** @type {(point: Point) => boolean} */
    const isNear = ({ x, y }) => Math.hypot(x - focus.x, y - focus.y) <= NEIGHBOURHOOD_M;
    const circles = [
        { ...focus, radius: 4 },
        ...run.frames[position].entities
            .filter((entity) => inSameScene(entity, focus))
            .filter((entity) => isNear(entity) || Object.hasOwn(failure?.names ?? {}, entity.name))
            .map((entity) => ({ ...entity, radius: 2 })),
        ...shownStrikes(focus).flatMap(({ area }) => (area && isNear(area) ? [area] : [])),
    ];
    const [[left, right], [top, bottom]] = /** @type {const} */ (['x', 'y']).map((axis) => [
        Math.min(...circles.map((circle) => circle[axis] - (circle.radius ?? 0))),
        Math.max(...circles.map((circle) => circle[axis] + (circle.radius ?? 0))),
    ]);
    const fit = Math.min(canvas.clientWidth / (right - left), canvas.clientHeight / (bottom - top));
    camera = { x: (left + right) / 2, y: (top + bottom) / 2, pixelsPerMetre: 0.8 * fit };
}

function keepFollowedInView() {
    const focus = followed();
    if (!focus) return;
    const isOff =
        Math.abs(focus.x - camera.x) * camera.pixelsPerMetre > 0.48 * canvas.clientWidth ||
        Math.abs(focus.y - camera.y) * camera.pixelsPerMetre > 0.48 * canvas.clientHeight;
    if (isOff) camera = { ...camera, x: focus.x, y: focus.y };
}

/** @type {(pen: Pen, focus: Entity) => void} */
function drawStrikes(pen, focus) {
    const strikes = shownStrikes(focus);
    for (const { area, tick } of strikes)
        if (area) drawArea(pen, area, tick !== run.frames[position].tick);

    const since = strikes[0]?.tick ?? 0;
    const misses = latestNotes(LISTED_NOTES).filter(
        (note) => note.kind === 'miss' && note.tick >= since && inSameScene(note, focus),
    );
    /** One ring for each place, with the latest miss there. @type {Map<string, [Point, number]>} */
    const rings = new Map();
    for (const { other, tick } of misses) {
        const place = lastSeen(({ id }) => id === other, positionOf(tick));
        if (place) rings.set(`${place.x} ${place.y}`, [place, tick]);
    }
    for (const [place, tick] of rings.values()) drawMiss(pen, place, `missed in tick ${tick}`);
}

function draw() {
    const context = canvas.getContext('2d');
    if (!context) return;
    const pen = { context, camera, width: canvas.clientWidth, height: canvas.clientHeight };
    canvas.width = pen.width * devicePixelRatio;
    canvas.height = pen.height * devicePixelRatio;
    context.scale(devicePixelRatio, devicePixelRatio);
    const focus = followed();
    drawGround(pen, focus && run.maps[focus.scene]);
    if (!focus) return;

    /** @type {(frame: Frame) => Entity[]} */
    const here = (frame) => frame.entities.filter((entity) => inSameScene(entity, focus));
    drawTrail(pen, run.frames.slice(Math.max(0, position - TRAIL_TICKS), position).flatMap(here));
    drawView(pen, focus);
    drawStrikes(pen, focus);
    const entities = here(run.frames[position]);
    for (const entity of entities.filter(isEffect))
        drawEffect(pen, entity, run.skills[entity.name]);
    for (const entity of entities)
        if (!isEffect(entity)) drawEntity(pen, entity, entity.name === focus.name);
    drawCaption(pen, focus.instance ? `${focus.scene}, copy ${focus.instance}` : focus.scene);
}

// ---- The panels ----

/** @type {(tag: string, className: string, text?: string) => HTMLElement} */
const make = (tag, className, textContent = '') =>
    Object.assign(document.createElement(tag), { className, textContent });

function showNotes() {
    const tick = run.frames[position]?.tick;
    const items = latestNotes(LISTED_NOTES).map((note) => {
        const item = make('li', note.kind, `${note.tick}: ${note.text}`);
        item.classList.toggle('now', note.tick === tick);
        item.onclick = () => seek(positionOf(note.tick));
        return item;
    });
    noteList.replaceChildren(...items);
    noteList.scrollTop = noteList.scrollHeight;
}

/** @type {(line: number) => void} */
function scrollToLine(line) {
    const item = sourceList.children[line - 1];
    if (item instanceof HTMLElement)
        sourceList.scrollTop = item.offsetTop - sourceList.clientHeight / 2;
}

/** @type {(wanted: number) => void} */
function seek(wanted) {
    position = Math.max(0, Math.min(wanted, run.frames.length - 1));
    const { tick = 0, lines = [] } = run.frames[position] ?? {};
    scrubber.value = `${position}`;
    element('tick', HTMLOutputElement).value = `tick ${tick} of ${run.frames.at(-1)?.tick ?? 0}`;
    for (const item of sourceList.querySelectorAll('.now')) item.classList.remove('now');
    for (const line of lines) sourceList.children[line - 1].classList.add('now');
    scrollToLine(lines[0]);
    showNotes();
    keepFollowedInView();
    draw();
}

/** Goes to a failure, or with none to the start. @type {(chosen: Failure | undefined) => void} */
function showFailure(chosen) {
    failure = chosen;
    element('report', HTMLPreElement).textContent = chosen?.report ?? run.report;
    const names = [...followChoice.options].map(({ value }) => value);
    const named = Object.keys(chosen?.names ?? {}).find((name) => names.includes(name));
    followChoice.value = named ?? names[0];
    seek(chosen ? positionOf(chosen.tick) : 0);
    scrollToLine(chosen?.line ?? 1);
    aimCamera();
    draw();
}

function showSource() {
    const items = run.source
        .trimEnd()
        .split('\n')
        .map((text, i) => {
            const failed = run.failures.find(({ line }) => line === i + 1);
            const item = make('li', failed ? 'failed' : '', text);
            item.onclick = () => {
                const at = run.frames.findIndex(({ lines }) => lines.includes(i + 1));
                if (failed) showFailure(failed);
                else if (at >= 0) seek(at);
            };
            return item;
        });
    sourceList.replaceChildren();
    for (const item of items) sourceList.append(item);
}

/** Above the scrubber: the ticks with a strike, and those with a failure. */
function showMarks() {
    /** @type {(tick: number, className: string) => HTMLElement} */
    const mark = (tick, className) => {
        const item = make('span', className);
        const share = positionOf(tick) / Math.max(1, run.frames.length - 1);
        item.style.left = `${100 * Math.max(0, Math.min(share, 1))}%`;
        return item;
    };
    const struck = run.frames.filter(({ notes }) => notes.some(({ area }) => area));
    element('marks', HTMLDivElement).replaceChildren(
        ...struck.slice(-LISTED_NOTES).map(({ tick }) => mark(tick, '')),
        ...run.failures.map(({ tick }) => mark(tick, 'failed')),
    );
}

function pause() {
    clearInterval(timer);
    timer = 0;
    playButton.textContent = 'Play';
}

function showRun() {
    pause();
    run = runs[fileChoice.selectedIndex];
    document.title = `${run.file}: ${run.result}`;
    Object.assign(element('result', HTMLElement), {
        className: run.result,
        textContent: run.result,
    });
    const bodies = run.frames.flatMap(({ entities }) => entities.filter((one) => !isEffect(one)));
    const names = new Set(bodies.map(({ name }) => name));
    followChoice.replaceChildren(...[...names].map((name) => new Option(name, name)));
    scrubber.max = `${Math.max(0, run.frames.length - 1)}`;
    showSource();
    showMarks();
    showFailure(run.failures[0]);
}

// ---- Controls ----

playButton.onclick = () => {
    if (timer) return pause();
    if (position >= run.frames.length - 1) seek(0);
    playButton.textContent = 'Pause';
    timer = setInterval(
        () => (position < run.frames.length - 1 ? seek(position + 1) : pause()),
        TICK_MS,
    );
};
scrubber.oninput = () => seek(scrubber.valueAsNumber);
fileChoice.onchange = showRun;
followChoice.onchange = () => {
    aimCamera();
    draw();
};
addEventListener('keydown', (event) => {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (!step || event.target instanceof HTMLSelectElement) return;
    event.preventDefault();
    seek(position + step);
});
canvas.addEventListener('wheel', (event) => {
    event.preventDefault();
    const wanted = camera.pixelsPerMetre * 1.2 ** -Math.sign(event.deltaY);
    camera.pixelsPerMetre = Math.max(0.02, Math.min(wanted, 1000));
    draw();
});
canvas.addEventListener('pointermove', ({ buttons, movementX, movementY }) => {
    if (!buttons) return;
    camera.x -= movementX / camera.pixelsPerMetre;
    camera.y -= movementY / camera.pixelsPerMetre;
    draw();
});
new ResizeObserver(draw).observe(canvas);

fileChoice.append(...runs.map(({ file, result }) => new Option(`${result}: ${file}`)));
fileChoice.selectedIndex = Math.max(
    0,
    runs.findIndex(({ result }) => result !== 'passed'),
);
showRun();
