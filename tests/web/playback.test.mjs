// The page that `client_sim scenario --html` writes, opened from the disk as a user would.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';

import { launchChromium } from './chromium.mjs';
import { PATIENCE_MS, programPath, scratchFolder, squareMap, withCleanUp } from './rig.mjs';

const MARKUP = '</script><img src=x onerror=alert(1)>';
const FILES = {
    'passes.scn': 'player ann at 1 1\ntick\n',
    'typo.scn': 'tik\n',
    'walled.json': squareMap(100, 'collision', [{ x: 46, y: 40, width: 1, height: 20 }]),
    'misses.scn': `scene stage map=walled.json
skill sweep shape=sector radius=5 angle=60 damage=10
player ann at 50 50
monster rat at 50 53
tick 3
ann casts sweep # ${MARKUP}
tick 5
expect rat has hp=90
tick 2
`,
};

const WALL = [0x6b, 0x74, 0x80];
const STRIKE = [0xd9, 0x8a, 0x00];
const MISS = [0xc6, 0x28, 0x28];

/** Whether the canvas has pixels of about this colour. */
const draws = (page, colour) =>
    page.locator('canvas').evaluate((canvas, wanted) => {
        const { data } = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height);
        let count = 0;
        for (let at = 0; at < data.length; at += 4)
            count += wanted.every((part, i) => Math.abs(data[at + i] - part) <= 3);
        return count > 10;
    }, colour);

test(
    'a playback opens at the failure, shows why, and needs no other file',
    withCleanUp(async (later) => {
        const cwd = scratchFolder(later, FILES);
        const words = ['scenario', 'passes.scn', 'misses.scn', 'typo.scn', '--html', 'run.html'];
        assert.equal(spawnSync(programPath('client_sim'), words, { cwd }).status, 2);

        const url = pathToFileURL(join(cwd, 'run.html')).href;
        const page = await (await launchChromium(later)).newPage();
        const errors = [];
        page.setDefaultTimeout(PATIENCE_MS);
        page.on('pageerror', (error) => errors.push(error.stack));
        page.on('request', (request) => request.url() !== url && errors.push(request.url()));
        await page.goto(url);

        assert.equal(await page.textContent('#tick'), 'tick 8 of 10');
        assert.equal(await page.textContent('#source .failed'), 'expect rat has hp=90');
        assert.match(await page.textContent('#report'), /^misses.scn:8: failed after tick 8/);
        assert.match(await page.textContent('#notes .miss'), /^4: .* rat: 60.0 degrees outside/);
        assert.ok((await page.textContent('#source')).includes(MARKUP));
        for (const colour of [WALL, STRIKE, MISS])
            assert.ok(await draws(page, colour), `${colour}`);

        await page.fill('#scrubber', '2');
        assert.equal(await page.locator('#notes .miss').count(), 0);
        assert.ok(!(await draws(page, STRIKE)));
        await page.keyboard.press('ArrowRight');
        assert.match(await page.textContent('#source .now'), /^ann casts sweep/);
        assert.ok(await draws(page, STRIKE));
        await page.click('#play');
        await page.locator('#tick', { hasText: 'tick 10 of 10' }).waitFor();

        await page.selectOption('#file', { index: 2 });
        assert.match(await page.textContent('#report'), /did you mean tick\?/);
        await page.selectOption('#file', { index: 0 });
        assert.equal(await page.textContent('#result'), 'passed');
        assert.deepEqual(errors, []);
    }),
);
