// Draws one tick of a scenario. The build puts this file ahead of playback.js in one script.

/**
 * @typedef {{ x: number, y: number }} Point
 * @typedef {{ scene: string, instance?: number }} Located
 * @typedef {{ shape: string, radius?: number, angle?: number, width?: number }} Shape
 * @typedef {Shape & Point & { facing: number }} Area
 * @typedef {Point & Located & {
 *     id: number, name: string, kind: string, hp: number, max_hp: number, facing: number,
 *     status: string[], properties?: Record<string, number | string>, view?: number[],
 * }} Entity A projectile or an area is named after its skill.
 * @typedef {Located & {
 *     kind: string, text: string, tick: number, subject: number, other: number, area?: Area,
 * }} Note
 * @typedef {{ tick: number, lines: number[], entities: Entity[], notes: Note[] }} Frame
 * @typedef {{
 *     width_m: number, height_m: number, walls: { cell_m: number, rectangles: number[][] },
 *     portals: { to: string, x_m: number, y_m: number, width_m: number, height_m: number }[],
 * }} SceneMap
 * @typedef {Point & { pixelsPerMetre: number }} Camera It looks at its point.
 * @typedef {{ context: CanvasRenderingContext2D, camera: Camera, width: number, height: number }} Pen
 */

/** @type {Record<string, string>} */
const KIND_COLOURS = { player: '#1f6fd6', monster: '#8a4b12', npc: '#1b7a3d' };
const STRIKE_COLOUR = '#d98a00';
const MISS_COLOUR = '#c62828';
const INK = '#1d2430';
const BODY_PIXELS = 6;

/** @type {(degrees: number) => number} */
const radians = (degrees) => (degrees * Math.PI) / 180;

/** @type {(a: Located, b: Located) => boolean} */
export const inSameScene = (a, b) => a.scene === b.scene && (a.instance ?? 0) === (b.instance ?? 0);

/** @type {(pen: Pen, point: Point) => Point} */
const onScreen = ({ camera, width, height }, { x, y }) => ({
    x: width / 2 + (x - camera.x) * camera.pixelsPerMetre,
    y: height / 2 + (y - camera.y) * camera.pixelsPerMetre,
});

/** @type {(pen: Pen, text: string, at: Point, colour: string, align?: CanvasTextAlign) => void} */
function write({ context }, text, { x, y }, colour, align = 'center') {
    context.setLineDash([]);
    context.textAlign = align;
    context.lineJoin = 'round';
    context.lineWidth = 3;
    context.strokeStyle = '#fff';
    context.strokeText(text, x, y);
    context.fillStyle = colour;
    context.fillText(text, x, y);
}

/** Draws the path's edge. @type {(pen: Pen, colour: string, isDashed?: boolean) => void} */
function outline({ context }, colour, isDashed = false) {
    context.setLineDash(isDashed ? [5, 4] : []);
    context.lineWidth = 1.5;
    context.strokeStyle = colour;
    context.stroke();
}

/** @type {(pen: Pen, centre: Point, pixels: number) => void} */
function traceCircle({ context }, { x, y }, pixels) {
    context.beginPath();
    context.arc(x, y, pixels, 0, 2 * Math.PI);
}

/** In metres. @type {(pen: Pen, box: number[], colour: string) => void} */
function fillBox(pen, [x, y, width, height], colour) {
    const corner = onScreen(pen, { x, y });
    const scale = pen.camera.pixelsPerMetre;
    pen.context.fillStyle = colour;
    pen.context.fillRect(corner.x, corner.y, width * scale, height * scale);
}

/** Lines 1, 2 or 5 times a power of ten apart, with their coordinates. @type {(pen: Pen) => void} */
function drawGrid(pen) {
    const { context, camera, width, height } = pen;
    const least = 60 / camera.pixelsPerMetre;
    const power = 10 ** Math.floor(Math.log10(least));
    const step = power * ([1, 2, 5].find((factor) => factor * power >= least) ?? 10);
    const reach = Math.ceil(Math.max(width, height) / 2 / camera.pixelsPerMetre / step);
    for (let i = -reach; i <= reach; i++) {
        const x = (Math.round(camera.x / step) + i) * step;
        const y = (Math.round(camera.y / step) + i) * step;
        const at = onScreen(pen, { x, y });
        context.fillStyle = '#0000000f';
        context.fillRect(at.x, 0, 1, height);
        context.fillRect(0, at.y, width, 1);
        write(pen, `${+x.toFixed(2)}`, { x: at.x, y: height - 4 }, '#667085');
        write(pen, `${+y.toFixed(2)}`, { x: 4, y: at.y + 4 }, '#667085', 'left');
    }
}

/** @type {(pen: Pen, map: SceneMap | null | undefined) => void} */
export function drawGround(pen, map) {
    pen.context.font = '12px system-ui, sans-serif';
    pen.context.fillStyle = '#c9ced6';
    pen.context.fillRect(0, 0, pen.width, pen.height);
    if (!map) return;
    fillBox(pen, [0, 0, map.width_m, map.height_m], '#fafbfc');
    for (const cells of map.walls.rectangles) {
        const box = cells.map((count) => count * map.walls.cell_m);
        fillBox(pen, box, '#6b7480');
    }
    for (const { to, x_m, y_m, width_m, height_m } of map.portals) {
        fillBox(pen, [x_m, y_m, width_m, height_m], '#8e44ad55');
        const centre = onScreen(pen, { x: x_m + width_m / 2, y: y_m + height_m / 2 });
        write(pen, `to ${to}`, centre, '#6c3483');
    }
    drawGrid(pen);
}

/** One from an earlier tick is dashed. @type {(pen: Pen, area: Area, isPast: boolean) => void} */
export function drawArea(pen, area, isPast) {
    const { context } = pen;
    const origin = onScreen(pen, area);
    const radius = (area.radius ?? 0) * pen.camera.pixelsPerMetre;
    const width = (area.width ?? 0) * pen.camera.pixelsPerMetre;
    const half = radians(area.angle ?? 0) / 2;
    context.save();
    context.translate(origin.x, origin.y);
    context.rotate(radians(area.facing));
    context.beginPath();
    if (area.shape === 'circle') {
        context.arc(0, 0, radius, 0, 2 * Math.PI);
    } else if (area.shape === 'sector') {
        context.moveTo(0, 0);
        context.arc(0, 0, radius, -half, half);
        context.closePath();
    } else {
        context.rect(0, -width / 2, radius, width);
    }
    context.restore();
    context.fillStyle = STRIKE_COLOUR + (isPast ? '18' : '40');
    context.fill();
    outline(pen, STRIKE_COLOUR, isPast);
}

/** Where one stood when a skill missed it. @type {(pen: Pen, place: Point, text: string) => void} */
export function drawMiss(pen, place, text) {
    const at = onScreen(pen, place);
    traceCircle(pen, at, BODY_PIXELS + 6);
    outline(pen, MISS_COLOUR, true);
    write(pen, text, { x: at.x + BODY_PIXELS + 10, y: at.y + 4 }, MISS_COLOUR, 'left');
}

/** @type {(pen: Pen, entity: Entity) => void} */
export function drawView(pen, entity) {
    for (const radius of entity.view ?? []) {
        traceCircle(pen, onScreen(pen, entity), radius * pen.camera.pixelsPerMetre);
        outline(pen, `${KIND_COLOURS.player}55`, true);
    }
}

/** @type {(pen: Pen, points: Point[]) => void} */
export function drawTrail(pen, points) {
    pen.context.fillStyle = `${INK}40`;
    for (const { x, y } of points.map((point) => onScreen(pen, point)))
        pen.context.fillRect(x - 1, y - 1, 2, 2);
}

/** @type {(pen: Pen, entity: Entity, shape: Shape | undefined) => void} */
export function drawEffect(pen, entity, shape) {
    const at = onScreen(pen, entity);
    if (entity.kind === 'area' && shape) drawArea(pen, { ...entity, ...shape }, false);
    traceCircle(pen, at, BODY_PIXELS / 2);
    pen.context.fillStyle = STRIKE_COLOUR;
    pen.context.fill();
    write(pen, entity.name, { x: at.x - 10, y: at.y + 4 }, '#8a5800', 'right');
}

/** @type {(pen: Pen, entity: Entity, isDetailed: boolean) => void} */
export function drawEntity(pen, entity, isDetailed) {
    const { context } = pen;
    const { x, y } = onScreen(pen, entity);
    const colour = entity.hp === 0 && entity.max_hp > 0 ? '#98a2b3' : KIND_COLOURS[entity.kind];
    traceCircle(pen, { x, y }, BODY_PIXELS);
    context.fillStyle = colour;
    context.fill();
    context.beginPath();
    context.moveTo(x, y);
    const facing = radians(entity.facing);
    context.lineTo(x + 2 * BODY_PIXELS * Math.cos(facing), y + 2 * BODY_PIXELS * Math.sin(facing));
    outline(pen, colour);

    write(pen, entity.name, { x, y: y - 16 }, INK);
    const values = Object.entries(entity.properties ?? {}).map((pair) => pair.join('='));
    const lines = [
        `${entity.hp}/${entity.max_hp}`,
        ...entity.status,
        ...(isDetailed ? values : []),
    ];
    lines.forEach((line, i) => write(pen, line, { x, y: y + 26 + 13 * i }, '#475467'));
}

/** @type {(pen: Pen, text: string) => void} */
export function drawCaption(pen, text) {
    write(pen, text, { x: pen.width - 10, y: 18 }, INK, 'right');
}
