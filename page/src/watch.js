/** The Watch view: a spectator of a whole scene, who picks a player and pans about. */
import { distance } from './aim.js';
import { addressOfScene, homeNode, withNode } from './cluster.js';
import { element, setText } from './panels/dom.js';
import { EntityKind } from './sightline/index.js';

/** @import { Stage } from './draw/stage.js' */
/** @import { Client, Connection, ConnectionEvent, Entity, Point } from './sightline/index.js' */

const RINGS_SHARE = 0.74;
/** On a small screen the rings take all of it before names become too crowded to read. */
const LEAST_PIXELS_PER_M = 2;
const SCENE_SHARE = 0.96;
/** How long a chosen player has to come into focus, before another is chosen. */
const PATIENCE_MS = 1500;

/** @param {Entity} entity */
const isPlayer = (entity) => entity.kind === EntityKind.KIND_PLAYER;

/**
 * @param {string} name of the chosen scene
 * @param {boolean} isShown
 */
function whyEmpty(name, isShown) {
    if (isShown) return `Nobody is playing in ${name}, so there is no view to show.`;
    return homeNode()
        ? `${name} is not open on this node. It may be on the move, or an instance with no copy here.`
        : `No copy of ${name} is open. One opens when a player goes in.`;
}

export class WatchView {
    #stage;
    #connection;
    #scenes = element('scenes', HTMLSelectElement);
    #askedAtMs = -Infinity;
    #movedAtMs = -Infinity;
    /** Whether to zoom to the rings when they next come. */
    #awaitsRings = true;
    /** @type {Point | undefined} the ground that is being dragged */
    #held;

    /**
     * @param {Stage} stage
     * @param {Connection} connection
     * @param {AbortSignal} signal ends the view
     */
    constructor(stage, connection, signal) {
        this.#stage = stage;
        this.#connection = connection;
        /** @type {[HTMLElement, string, () => void][]} */
        const handlers = [
            [this.#scenes, 'change', () => this.#ask(0)],
            [element('follow', HTMLElement), 'click', () => this.#follow()],
            [element('overview', HTMLElement), 'click', () => this.#showWholeScene()],
        ];
        for (const [node, type, handler] of handlers)
            node.addEventListener(type, handler, { signal });
    }

    /**
     * @param {ConnectionEvent} event
     * @param {Client} client
     */
    onEvent(event, client) {
        if (event.type === 'welcome') {
            this.#listScenes(client.welcome.scene_names);
            // Each connection starts in the first scene.
            this.#ask(0);
        }
        if (event.type === 'scene') {
            this.#showWholeScene();
            this.#awaitsRings = true;
        }
        if (event.type === 'frame') this.#onFrame(client);
    }

    /**
     * @param {Client} client
     * @param {number} nowMs
     */
    draw({ entities, behind, scene }, nowMs) {
        this.#followCluster(nowMs);
        element('empty', HTMLElement).hidden = behind || entities.some(isPlayer);
        setText('empty-text', whyEmpty(this.#scenes.value, Boolean(scene.name)));
    }

    /** @param {Point} pixel */
    onTap(pixel) {
        const player = this.#stage.entityNear(pixel, isPlayer);
        if (player) this.#ask(player.id);
        this.#stage.targetId = (player ?? this.#stage.entityNear(pixel))?.id ?? 0;
    }

    /**
     * @param {Point} from
     * @param {Point} to
     */
    onDrag(from, to) {
        const { camera } = this.#stage;
        this.#stage.followsViewer = this.#awaitsRings = false;
        camera.drag((this.#held ??= camera.toScene(from)), to);
    }

    onDragEnd() {
        this.#held = undefined;
    }

    /** @param {Client} client */
    #onFrame(client) {
        // The list leads, and the server follows.
        if (client.scene.name && client.scene.index !== this.#scenes.selectedIndex)
            return this.#ask(0);
        const hasViewer = client.find(client.view.entity_id);
        if (hasViewer && this.#awaitsRings) this.#follow();
        if (!hasViewer && performance.now() - this.#askedAtMs > PATIENCE_MS)
            this.#pickSomeone(client);
    }

    /**
     * Spectators are never redirected, so the page goes to the chosen scene's node by itself.
     * @param {number} nowMs
     */
    #followCluster(nowMs) {
        for (const option of this.#scenes.options)
            if (option.label !== withNode(option.value)) option.label = withNode(option.value);
        const address = addressOfScene(this.#scenes.value);
        if (!address || address === this.#connection.address) return;
        if (nowMs - this.#movedAtMs < PATIENCE_MS) return;
        this.#movedAtMs = nowMs;
        this.#connection.moveTo(address);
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
        if (this.#connection.client?.watch(this.#scenes.selectedIndex, focusId))
            this.#askedAtMs = focusId ? performance.now() : -Infinity;
    }

    /**
     * The player nearest to the middle of the picture, so that there is always a view to see.
     * @param {Client} client
     */
    #pickSomeone(client) {
        const { width_m, height_m } = client.scene;
        const sceneMiddle = { x: width_m / 2, y: height_m / 2 };
        const middle = this.#awaitsRings ? sceneMiddle : this.#stage.camera.centre;
        const nowMs = performance.now();
        const awayM = (/** @type {Entity} */ each) =>
            distance(middle, client.positionAt(each, nowMs));
        const [nearest] = client.entities.filter(isPlayer).sort((a, b) => awayM(a) - awayM(b));
        if (nearest) this.#ask(nearest.id);
    }

    #follow() {
        const { client } = this.#connection;
        if (!client?.view.entity_id) return;
        this.#awaitsRings = false;
        this.#stage.followsViewer = true;
        this.#stage.frameRings(client, RINGS_SHARE, LEAST_PIXELS_PER_M);
    }

    #showWholeScene() {
        const scene = this.#connection.client?.scene;
        if (!scene?.name) return;
        this.#stage.followsViewer = false;
        this.#stage.camera.lookAt({ x: scene.width_m / 2, y: scene.height_m / 2 });
        this.#stage.camera.fit(scene.width_m / SCENE_SHARE, scene.height_m / SCENE_SHARE);
    }
}
