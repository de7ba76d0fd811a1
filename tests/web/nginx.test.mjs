// docs/nginx.conf, in a real nginx with TLS. `./run check` unpacks nginx into build/nginx;
// NGINX_ROOT names another root, such as / for an installed one.
import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { get } from 'node:https';
import { createServer } from 'node:net';
import { userInfo } from 'node:os';
import { join } from 'node:path';
import { test } from 'node:test';
import { connect } from 'node:tls';

import { Reason } from '../../clients/js/src/generated/protocol.js';
import { encodeMessage, FrameReader, utf8 } from '../../clients/js/src/wire.js';
import { launchChromium, say, waitForText } from './chromium.mjs';
import {
    connectTo,
    PATIENCE_MS,
    requirePackage,
    scratchFolder,
    sourcePath,
    startServer,
    TEST_WORLD,
    until,
    withCleanUp,
} from './rig.mjs';
import { loginOf } from './socket_client.mjs';

const WebSocket = requirePackage('ws');
const NGINX_ROOT = process.env.NGINX_ROOT ?? sourcePath('build/nginx');
const ADMIN_TOKEN = 'a token for the test alone';

async function freePorts(count) {
    const listeners = Array.from({ length: count }, () => createServer().listen(0, '127.0.0.1'));
    await Promise.all(listeners.map((each) => once(each, 'listening')));
    const ports = listeners.map((each) => each.address().port);
    await Promise.all(listeners.map((each) => once(each.close(), 'close')));
    return ports;
}

function makeCertificate(folder) {
    const request = 'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 1';
    const names = '-subj /CN=test -addext subjectAltName=IP:127.0.0.1';
    const files = '-keyout privkey.pem -out fullchain.pem';
    execFileSync('openssl', `${request} ${names} ${files}`.split(' '), {
        cwd: folder,
        stdio: 'pipe',
    });
    return readFileSync(join(folder, 'fullchain.pem'));
}

/** Only paths, ports and the user change. */
function adaptSample(folder, server, gamePort, webPort) {
    const temporary = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map(
        (kind) => `${kind}_temp_path ${folder}/${kind};`,
    );
    const changes = [
        ['/usr/lib/nginx', join(NGINX_ROOT, 'usr/lib/nginx')],
        ['www-data', userInfo().username],
        ['/run/nginx.pid', join(folder, 'nginx.pid')],
        ['/var/log/nginx/error.log', 'stderr error'],
        ['/etc/sightline', folder],
        ['listen 7443', `listen 127.0.0.1:${gamePort}`],
        ['listen 443', `listen 127.0.0.1:${webPort}`],
        ['127.0.0.1:7777', server.listening],
        ['127.0.0.1:7780', server.http],
        ['\nhttp {', `\nhttp { ${temporary.join(' ')}`],
    ];
    return changes.reduce(
        (text, [from, to]) => {
            assert.ok(text.includes(from), from);
            return text.replaceAll(from, to);
        },
        readFileSync(sourcePath('docs/nginx.conf'), 'utf8'),
    );
}

const accepts = (port) =>
    new Promise((resolve) => {
        const socket = connectTo(`127.0.0.1:${port}`);
        socket.on('connect', () => resolve(socket.destroy())).on('error', () => resolve(false));
    });

async function startBehindNginx(later, ...flags) {
    const folder = scratchFolder(later, { 'admin-token': ADMIN_TOKEN });
    const admin = ['--admin', '127.0.0.1:0', '--admin-token', join(folder, 'admin-token')];
    const server = await startServer(later, [...TEST_WORLD, '--behind-proxy', ...admin, ...flags]);
    const ca = makeCertificate(folder);
    const [gamePort, webPort] = await freePorts(2);
    const path = join(folder, 'nginx.conf');
    writeFileSync(path, adaptSample(folder, server, gamePort, webPort));

    const foreground = ['-g', 'daemon off; master_process off;'];
    const nginx = spawn(join(NGINX_ROOT, 'usr/sbin/nginx'), ['-c', path, ...foreground], {
        stdio: 'inherit',
    });
    await once(nginx, 'spawn');
    const exit = once(nginx, 'exit');
    later(() => nginx.kill() && exit);
    await until(() => {
        assert.equal(nginx.exitCode, null, 'nginx did not start');
        return accepts(webPort);
    });
    return { server, ca, gamePort, webPort };
}

/** Logs in over a stream, and returns once it is welcomed or refused. */
async function logInOver(name, socket, event, write) {
    const reader = new FrameReader();
    const client = {
        lines: [],
        say: (text) => write(encodeMessage({ intent: { say: { scope: 2, text: utf8(text) } } })),
    };
    socket.on(event, (bytes) => {
        for (const frame of reader.read(bytes)) {
            client.welcome ??= frame.welcome;
            client.reason ??= frame.bye?.reason;
            client.lines.push(...frame.messages.map(({ chat }) => chat?.text));
        }
    });
    write(encodeMessage(loginOf(name)));
    await until(() => client.welcome || client.reason);
    return client;
}

/** Every address in 127.0.0.0/8 is this machine's, so each client can have its own. */
async function logInOverTls(later, { ca, gamePort }, localAddress, name) {
    const socket = connect({ host: '127.0.0.1', port: gamePort, localAddress, ca });
    later(() => socket.destroy());
    await once(socket, 'secureConnect');
    socket.on('error', () => {}); // a refused client may be reset, after its reason
    return logInOver(name, socket, 'data', (bytes) => socket.write(bytes));
}

async function logInOverWss(later, { ca, webPort }, localAddress, name) {
    const headers = { 'X-Forwarded-For': '192.0.2.1' }; // a lie, which must not be believed
    const socket = new WebSocket(`wss://127.0.0.1:${webPort}/ws`, { localAddress, ca, headers });
    later(() => socket.terminate());
    const early = [];
    socket.once('message', (bytes) => early.push(bytes));
    await once(socket, 'open');
    const client = logInOver(name, socket, 'message', (bytes) => socket.send(bytes));
    for (const bytes of early) socket.emit('message', bytes);
    return client;
}

test(
    'through nginx, the page and a TCP client play together, and nobody may spectate',
    withCleanUp(async (later) => {
        const site = await startBehindNginx(later);
        const browser = await launchChromium(later);
        const context = await browser.newContext({ ignoreHTTPSErrors: true });
        context.setDefaultTimeout(PATIENCE_MS);
        const page = await context.newPage();
        await page.goto(`https://127.0.0.1:${site.webPort}/#play`);
        await waitForText(page, '#viewer', 'guest-');

        const native = await logInOverTls(later, site, '127.0.0.2', 'ada');
        native.say('over TLS');
        await waitForText(page, '#log li', 'over TLS');
        await say(page, 'world', 'from the page');
        await until(() => native.lines.includes('from the page'));

        for (const logIn of [logInOverTls, logInOverWss])
            assert.equal((await logIn(later, site, '127.0.0.1')).reason, Reason.REASON_NOT_ALLOWED);
    }),
);

test(
    "through nginx, the limits see each client's own address",
    withCleanUp(async (later) => {
        const limits = ['--max-per-address', '2', '--new-accounts-per-hour', '1'];
        const site = await startBehindNginx(later, ...limits);
        const { REASON_ADDRESS_LIMIT } = Reason;
        for (const [logIn, address, name, reason] of [
            [logInOverTls, '127.0.0.2', 'ada'],
            [logInOverWss, '127.0.0.3', 'bo'],
            [logInOverWss, '127.0.0.2', 'cy', REASON_ADDRESS_LIMIT], // a second new account
            [logInOverTls, '127.0.0.4', 'cy'],
            [logInOverWss, '127.0.0.2', 'bo'],
            [logInOverTls, '127.0.0.2', 'cy', REASON_ADDRESS_LIMIT], // a third connection
            [logInOverWss, '127.0.0.2', 'cy', REASON_ADDRESS_LIMIT],
        ])
            assert.equal((await logIn(later, site, address, name)).reason, reason, name);

        const reply = await globalThis.fetch(`http://${site.server.admin}/players`, {
            headers: { Authorization: `Bearer ${ADMIN_TOKEN}` },
        });
        assert.deepEqual(
            (await reply.json()).players.map(({ name, address }) => `${name} ${address}`),
            ['ada 127.0.0.2', 'cy 127.0.0.4', 'bo 127.0.0.2'],
        );
    }),
);

test(
    'through nginx, the figures are private however their path is spelled',
    withCleanUp(async (later) => {
        const { server, ca, webPort } = await startBehindNginx(later);
        const statusOf = async (path) => {
            const request = get({ host: '127.0.0.1', port: webPort, path, ca, agent: false });
            return (await once(request, 'response'))[0].resume().statusCode;
        };
        assert.equal(await statusOf('/maps/0.json'), 200);
        for (const path of ['/metrics', '/metrics.json', '/healthz', '//x/metrics', '/%6detrics'])
            assert.equal(await statusOf(path), 404, path);
        assert.equal((await server.get('/metrics')).status, 200);
    }),
);
