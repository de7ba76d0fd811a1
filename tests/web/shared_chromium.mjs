// One Chromium for all the tests of a file, since it takes longer to start than most of them run.
import { after } from 'node:test';

import { launchChromium } from './chromium.mjs';

let launched;
let close;
after(() => close?.());

/** Its pages are closed when the test ends. */
export async function sharedChromium(later) {
    const browser = await (launched ??= launchChromium((undo) => (close = undo)));
    later(() => Promise.all(browser.contexts().map((context) => context.close())));
    return browser;
}
