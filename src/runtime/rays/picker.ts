import { RAY } from '../../engine/bvh/instance.ts';
import type { RayOptions } from '../../engine/bvh/scene-bvh.ts';
import type { LabelledObject, ObjectBvh } from '../../engine/frame/object-bvh.ts';
import { OutOfMemoryError } from '../../engine/gpu/errors.ts';
import type { TextureHandle } from '../../engine/gpu/handle.ts';
import { rayThrough, type Camera, type Ray } from '../../geometry/cameras/camera.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';
import type { PartId } from '../../geometry/models/parts.ts';
import type { NodeId } from '../../scene/document.ts';
import { findIn } from '../../scene/items.ts';
import { delay } from '../delay.ts';
import type { DrawnObject } from '../draw-list.ts';
import type { Engine } from '../engine.ts';
import type { Reaction } from '../reaction.ts';
import { Changes, watch } from '../watch.ts';
import { castThroughSections } from './pick-sections.ts';

export interface SurfacePoint {
  readonly node: NodeId;
  /** The id of the part that the point lies on. */
  readonly part: PartId;
  /** In world space. */
  readonly point: vec3.Vec3;
}

/** What a pick takes from the frame that was clicked. */
interface Aim {
  readonly ray: Ray;
  readonly options: RayOptions & { readonly tMin: number };
  readonly splat: (Omit<SurfacePoint, 'point'> & { readonly viewDepth: number }) | undefined;
}

/** How close the pointer must come to a point or a line. */
const TOLERANCE_PX = 4;

/** From here on, listing the instances for the BVH takes a noticeable share of a frame. */
const MANY_PLACEMENTS = 5000;
/** Two changes within this time are taken for a drag. */
const DRAG_MS = 400;

/**
 * The viewport's BVH has no use for kinds of ray, so their bits say where an instance is drawn instead: in every column,
 * from the left edge up to a wipe's divider, or right of that. Splats are picked from the frame, and no pick meets them.
 */
const [EVERYWHERE, LEFT, RIGHT, UNPICKED] = Object.values(RAY);

const sideOf = ({ columnsPx }: DrawnObject): number => (!columnsPx ? EVERYWHERE : columnsPx[0] === 0 ? LEFT : RIGHT);

const isLasting = ({ isFleeting }: DrawnObject): boolean => !isFleeting;

const isDrawnAt = ({ columnsPx }: DrawnObject, xPx: number): boolean =>
  !columnsPx || (xPx >= columnsPx[0] && xPx < columnsPx[1]);

/** Finds what the viewport shows under the pointer. Its BVH follows the objects of the latest frame. */
export class Picker {
  readonly #engine: Engine;
  /** Its code is fetched when a tree is first wanted. */
  #bvh: ObjectBvh | undefined;
  readonly #following: Reaction;
  /** A node keeps its number in the BVH, so an answer that arrives after an edit still names the right one. */
  readonly #numbers = new Map<NodeId, number>();
  readonly #nodes: NodeId[] = [];
  /** Announces that the BVH would differ. */
  readonly #changes = new Changes();
  #hasPicked = false;
  /** How many callers wait for the BVH. */
  #waiting = 0;
  #hurry: (() => void) | undefined;
  /** Of the change before last, and of the last. */
  #changeTimesMs = [-Infinity, -Infinity];

  constructor(engine: Engine) {
    const { runtime, frames } = (this.#engine = engine);
    const shapes = (): unknown[] =>
      frames.objects
        .filter(isLasting)
        .flatMap((each) => [
          each.node,
          each.model.meshes,
          ...each.model.splats.filter(({ pages }) => !pages[0]?.ranges),
          ...each.worldFromModel,
          sideOf(each),
        ]);
    watch({ sources: [frames.changes], inputs: shapes }, () => {
      this.#changeTimesMs = [this.#changeTimesMs[1], performance.now()];
      this.#changes.announce();
    });
    this.#following = engine.react({
      sources: [this.#changes, runtime.session],
      inputs: () => {
        const { bvhView, bvhLevel, selectedNodes } = runtime.session.getState();
        return [this.#changes.count, bvhView, bvhLevel, bvhLevel === undefined || selectedNodes[0]];
      },
      pace: () => this.#afterPicture(),
      run: () => this.#follow(),
    });
  }

  async caughtUp(): Promise<void> {
    this.#waiting++;
    this.#hurry?.();
    await this.#following.caughtUp();
    this.#waiting--;
  }

  /** The nearest surface at a point of the viewport, in its own pixels from the top left. */
  async pick(xPx: number, yPx: number): Promise<SurfacePoint | undefined> {
    const engine = this.#engine;
    if (!this.#hasPicked && engine.runtime.session.getState().bvhView.lazy) this.#changes.announce();
    this.#hasPicked = true;
    await engine.frames.caughtUp();
    // The view may turn or change its size while the BVH is built, so the aim is taken first.
    const aim = await engine.unlessLost(engine.inTurn(() => this.#aimAt(xPx, yPx)));
    await this.caughtUp();
    const hit = aim && (await engine.unlessLost(engine.inTurn(() => this.#nearestHit(aim))));
    return findIn(engine.runtime.scene, 'nodes', hit?.node) && hit;
  }

  /** Replaces a frame's picture with the ray cost map. Call it in the engine's turn. */
  async paintCosts(camera: Camera, picture: TextureHandle): Promise<void> {
    const bvh = await this.#fill();
    this.#engine.runtime.session.setState({ rayCosts: await bvh?.paintCosts(camera, picture) });
  }

  /** Frees the BVH, with the trees that it has kept for hidden parts, and builds it again. */
  rebuild(): void {
    this.#bvh?.release();
    this.#changes.announce();
  }

  release(): void {
    this.#bvh?.release();
  }

  /** The picture goes first. In a large assembly the BVH also waits out a drag, until somebody needs it. */
  async #afterPicture(): Promise<void> {
    const { frames } = this.#engine;
    await frames.caughtUp();
    if (frames.objects.reduce((sum, { model }) => sum + model.meshes.placed.length, 0) < MANY_PLACEMENTS) return;
    while (this.#waiting === 0 && performance.now() - this.#changeTimesMs[0] < DRAG_MS) {
      await Promise.race([delay(DRAG_MS), new Promise<void>((resolve) => (this.#hurry = resolve))]);
      await frames.caughtUp();
    }
  }

  get #isWanted(): boolean {
    const { bvhView, bvhLevel } = this.#engine.runtime.session.getState();
    return this.#hasPicked || !bvhView.lazy || bvhView.costMap || bvhLevel !== undefined;
  }

  #numberOf(node: NodeId): number {
    if (!this.#numbers.has(node)) this.#numbers.set(node, this.#nodes.push(node) - 1);
    return this.#numbers.get(node)!;
  }

  /** Splats are in the tree only while the tree itself is looked at. Returns undefined while a lazy tree is not wanted yet. */
  async #fill(): Promise<ObjectBvh | undefined> {
    if (!this.#bvh && this.#isWanted) {
      const { ObjectBvh } = await import('../../engine/frame/object-bvh.ts');
      this.#bvh ??= new ObjectBvh(this.#engine.gpu);
    }
    const bvh = this.#bvh;
    if (!bvh) return undefined;
    const { bvhView, bvhLevel } = this.#engine.runtime.session.getState();
    const isLookedAt = bvhView.costMap || bvhLevel !== undefined;
    const objects = this.#isWanted ? this.#engine.frames.objects.filter(isLasting) : [];
    const label = ({ node, model, worldFromModel }: DrawnObject, rays: number): LabelledObject => ({
      model,
      worldFromModel,
      object: this.#numberOf(node),
      rays,
    });
    const meshes = objects.map((each) => label(each, sideOf(each)));
    const splats = isLookedAt ? objects.map((each) => label(each, UNPICKED)) : [];
    try {
      await bvh.show(meshes, bvhView.quality, splats);
    } catch (error) {
      if (!(error instanceof OutOfMemoryError)) throw error;
      // The old trees stand until the new ones are whole, and there may be room for only one set.
      bvh.release();
      await bvh.show(meshes, bvhView.quality, splats);
    }
    return bvh;
  }

  async #follow(): Promise<void> {
    const [bvh, { session, jobs }] = [await this.#fill(), this.#engine.runtime];
    if (!bvh) return;
    void jobs.track(bvh.settled().then(() => session.setState({ bvhStats: bvh.stats() })));
    // The first click compiles it again, and reports any failure.
    bvh.preparePick().catch(() => undefined);
    const { bvhLevel: level, selectedNodes } = session.getState();
    const selected = this.#engine.frames.objects.find(({ node }) => node === selectedNodes[0]);
    const object = selected && this.#numberOf(selected.node);
    const lines = level === undefined ? undefined : await bvh.levelBoxes({ level, object });
    session.setState(({ bvhLevel }) => ({ bvhLines: bvhLevel === undefined ? undefined : lines }));
  }

  async #aimAt(xPx: number, yPx: number): Promise<Aim | undefined> {
    const { runtime, frames } = this.#engine;
    if (!frames.last) return undefined;
    const { camera, objects } = frames.last;
    if (!(xPx >= 0 && xPx < camera.width && yPx >= 0 && yPx < camera.height)) return undefined;
    const ray = rayThrough(camera, xPx, yPx);
    // An orthographic pixel is as large at any depth, so there the tolerance is right at that of the target.
    const toTarget = vec3.dot(vec3.subtract(runtime.session.getState().camera.target, ray.origin), ray.direction);
    const radiusPerDepth = TOLERANCE_PX / camera.fy / (camera.orthographic ? Math.max(toTarget, camera.near) : 1);
    const mask = objects.reduce((all, each) => (isDrawnAt(each, xPx) ? all | sideOf(each) : all), EVERYWHERE as number);
    const splat = await frames.renderer.pickSplat(xPx, yPx, camera);
    return {
      ray,
      options: { radiusPerDepth, tMin: camera.near, mask },
      splat: splat && { node: objects[splat.object].node, part: splat.part, viewDepth: splat.viewDepth },
    };
  }

  async #nearestHit({ ray, options, splat }: Aim): Promise<SurfacePoint | undefined> {
    const pointAt = (viewDepth: number): vec3.Vec3 => vec3.add(ray.origin, vec3.scale(ray.direction, viewDepth));
    const bvh = this.#bvh;
    const planes = this.#engine.runtime.scene.sections.filter(({ enabled }) => enabled);
    const mesh = bvh && (await castThroughSections((...given) => bvh.pick(...given), ray, options, planes));
    const meshDepth = mesh?.t ?? Infinity;
    if (splat && splat.viewDepth < meshDepth)
      return { node: splat.node, part: splat.part, point: pointAt(splat.viewDepth) };
    return mesh && { node: this.#nodes[mesh.object], part: mesh.part, point: pointAt(meshDepth) };
  }
}
