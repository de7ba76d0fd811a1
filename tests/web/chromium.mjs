// The system's Chromium: the one that CHROMIUM names, or else its headless shell on PATH, which
// opens a page for a third of the whole browser's CPU time.
/* global document, getComputedStyle, localStorage, requestAnimationFrame */
import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';

import { PATIENCE_MS, requirePackage, until } from './rig.mjs';

const PROGRAM = 'chromium-headless-shell';

/** Without a GPU, every pixel of every frame costs the tests time. */
const SMALL_WINDOW = { width: 860, height: 500 };
export const PHONE = { viewport: { width: 360, height: 740 }, hasTouch: true, isMobile: true };
export const SIDEWAYS_PHONE = { ...PHONE, viewport: { width: 740, height: 360 } };

export async function launchChromium(later) {
    const onPath = process.env.PATH.split(delimiter).map((folder) => join(folder, PROGRAM));
    const executablePath = process.env.CHROMIUM ?? onPath.find(existsSync);
    assert.ok(executablePath, `there is no ${PROGRAM} on PATH: install it, or set CHROMIUM`);
    const args = ['--disable-gpu', '--disable-quic', '--disable-background-networking'];
    const browser = await requirePackage('playwright-core').chromium.launch({
        executablePath,
        args,
    });
    later(() => browser.close());
    return browser;
}

/** Runs in the page, before its own code: eight pictures a second are enough to test by. */
function drawSeldom() {
    const waiting = [];
    globalThis.requestAnimationFrame = (draw) => waiting.push(draw);
    setInterval(() => waiting.splice(0).forEach((draw) => draw(performance.now())), 125);
}

/** A page with storage of its own. Its `errors` include any request to another host. */
export async function openPage(
    browser,
    server,
    hash,
    { prepare = () => {}, name, fullRate = false, ...screen } = {},
) {
    const context = await browser.newContext({ viewport: SMALL_WINDOW, ...screen });
    context.setDefaultTimeout(PATIENCE_MS);
    const page = await context.newPage();
    page.errors = [];
    page.on('pageerror', (error) => page.errors.push(error.stack));
    page.on('console', (line) => line.type() === 'error' && page.errors.push(line.text()));
    page.on('request', (request) => {
        if (new URL(request.url()).host !== server.http) page.errors.push(request.url());
    });
    if (!fullRate) await page.addInitScript(drawSeldom);
    await page.addInitScript(prepare);
    if (name) await page.addInitScript((kept) => (localStorage['sightline.name'] ??= kept), name);
    await page.goto(`http://${server.http}/${hash}`);
    return page;
}

export const waitForText = (page, selector, hasText) =>
    page.locator(selector, { hasText }).first().waitFor();

/** By the whole name, since a guest's random one may contain it. */
export const waitForViewer = (page, name) =>
    page.locator('#viewer').getByText(name, { exact: true }).waitFor();

export async function rename(page, name) {
    await page.fill('#name', name);
    await page.press('#name', 'Enter');
}

export async function play(browser, server, name, options) {
    const page = await openPage(browser, server, '#play', { name, ...options });
    await waitForViewer(page, name);
    return page;
}

export async function say(page, scope, text) {
    await page.selectOption('#scope', { label: scope });
    await page.fill('#line', text);
    await page.press('#line', 'Enter');
}

/** In a view of 4, 6 and 8 m with a margin of 1, as the Play view first frames it. */
const VIEW_M = { width: 18 / 0.94, height: 18 / 0.94 };

/** The pixel that is this far from the middle, in a picture that just holds `framedM`. */
export async function pixelAt(page, eastM, southM, framedM = VIEW_M) {
    const { x, y, width, height } = await page.locator('#actors').boundingBox();
    const pixelsPerM = Math.min(width / framedM.width, height / framedM.height);
    return [x + width / 2 + eastM * pixelsPerM, y + height / 2 + southM * pixelsPerM];
}

/** Runs in the page: whether two frames in a row are the same, so the camera has arrived. */
async function isStill() {
    const nextPicture = async () => {
        await new Promise(requestAnimationFrame);
        return document.getElementById('actors').toDataURL();
    };
    return (await nextPicture()) === (await nextPicture());
}

export const waitForStillness = (page) => until(() => page.evaluate(isStill));

/** Runs in the page: whether the canvas has, right of the player, a colour of the style sheet. */
function hasColour(name) {
    const canvas = document.getElementById('actors');
    const wanted = getComputedStyle(canvas)
        .getPropertyValue(name)
        .match(/\w\w/g)
        .map((hex) => parseInt(hex, 16));
    const { width, height } = canvas;
    const { data } = canvas
        .getContext('2d')
        .getImageData(width / 2 + 40, 0, width / 2 - 40, height);
    for (let at = 0; at < data.length; at += 4)
        if (wanted.every((value, channel) => Math.abs(data[at + channel] - value) < 12))
            return true;
    return false;
}

export const showsColour = (page, name) => page.evaluate(hasColour, name);

const TOUCH_STEP_S = 1 / 60;

/**
 * Puts fingers down, moves them, and returns a function that lifts them.
 * Each step is a list of every finger's [x, y]. The events carry their own times, so the browser
 * reads the same speed from them however busy the machine is.
 */
export async function touch(page, ...steps) {
    const session = await page.context().newCDPSession(page);
    let timeS = Date.now() / 1000 - (steps.length + 1) * TOUCH_STEP_S;
    const send = (type, fingers) =>
        session.send('Input.dispatchTouchEvent', {
            type,
            timestamp: (timeS += TOUCH_STEP_S),
            touchPoints: fingers.map(([x, y], id) => ({ x, y, id })),
        });
    for (const [place, fingers] of steps.entries())
        await send(place ? 'touchMove' : 'touchStart', fingers);
    return () => send('touchEnd', []);
}

export async function pinchOpen(page) {
    const [x, y] = await pixelAt(page, 0, 0);
    const apart = (pixels) => [-pixels, pixels].map((shift) => [x + shift, y + 60]);
    const lift = await touch(page, apart(30), apart(45), apart(60));
    await lift();
}

/** A drag whose finger is still moving fast when it lifts. */
export async function flick(page) {
    const [x, y] = await pixelAt(page, 0, 0);
    const lift = await touch(page, ...[-100, -50, 0, 50, 100].map((shift) => [[x + shift, y]]));
    await lift();
}

/** Runs in the page, before its own code: notes the text and the largest ring that it draws. */
export function spyOnCanvas() {
    const { prototype } = globalThis.CanvasRenderingContext2D;
    const { arc, fillText } = prototype;
    const drawn = (globalThis.drawn = { texts: [], ringPixels: 0 });
    prototype.fillText = function (text, ...rest) {
        drawn.texts.push(text);
        fillText.call(this, text, ...rest);
    };
    prototype.arc = function (x, y, radius, ...rest) {
        if (this.getLineDash().length) drawn.ringPixels = radius;
        arc.call(this, x, y, radius, ...rest);
    };
}

/** With spyOnCanvas. */
export const drawnOn = (page) => page.evaluate(() => globalThis.drawn);

/** Until the floor is drawn under the player. */
export function waitForMap(page) {
    const alphaOf = (canvas) =>
        canvas.getContext('2d').getImageData(canvas.width / 2, canvas.height / 2, 1, 1).data[3];
    return until(() => page.locator('#ground').evaluate(alphaOf));
}
