// The page on the three nodes of `./run cluster`, with their real PostgreSQL and NATS.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { test } from 'node:test';

import { launchChromium, play, say, waitForMap, waitForText } from './chromium.mjs';
import { sourcePath, withCleanUp } from './rig.mjs';

/** Returns each node's `pid` and `http` address, by its name. */
async function startCluster(later) {
    const options = { cwd: sourcePath(''), stdio: ['ignore', 'pipe', 'pipe'] };
    const script = spawn('scripts/cluster.sh', ['127.0.0.1:0'], options);
    const exit = once(script, 'exit');
    later(() => script.kill() && exit);
    let log = '';
    script.stderr.on('data', (bytes) => (log += bytes));
    const nodes = {};
    for await (const line of createInterface({ input: script.stdout })) {
        const [, name, pid, http] = /^node (\w+) \(process (\d+)\).*http:..(.*)\//.exec(line) ?? [];
        if (name) nodes[name] = { pid: Number(pid), http };
        if (line.startsWith('Open')) return nodes;
    }
    assert.fail(`the cluster did not start: ${log}`);
}

test(
    "the page names each scene's node, goes to it, and plays on when its own node dies",
    withCleanUp(async (later) => {
        const { a, b } = await startCluster(later);
        const browser = await launchChromium(later);
        const redirected = await play(browser, b, 'Bob');
        await waitForText(redirected, '#scene-name', 'town (node a)');
        await waitForText(redirected, '#server-name', 'Node b');

        await redirected.click('#to-watch');
        await waitForText(redirected, '#viewer', /^(walker|traveller)/);
        await redirected.selectOption('#scenes', { label: 'cave (node c)' });
        await waitForText(redirected, '#scene-name', 'cave (node c)');
        await redirected.close();

        const page = await play(browser, a, 'Ada');
        await waitForText(page, '#server-name', 'Node a');
        await waitForMap(page);
        process.kill(a.pid, 'SIGKILL');
        await waitForText(page, '#status', 'The server is gone');
        await page.locator('[data-link=connected]').waitFor();
        await say(page, 'near', 'still here');
        await waitForText(page, '#log li', 'near Ada still here');
        await waitForMap(page);
    }),
);
