import type { Camera } from '../geometry/cameras/camera.ts';
import type { Snap } from '../geometry/measure/snap.ts';
import type { SurfacePoint } from '../runtime/rays/picker.ts';
import { latestOnly } from '../runtime/reaction.ts';
import { findItem } from '../scene/items.ts';
import { LIMITS } from '../scene/schema/values.ts';
import { addMeasurement } from '../items/measurements/actions.ts';
import { measureVolume, snapAmong, type PartOfNode } from '../items/measurements/part-measures.ts';
import { pick } from '../workbench/rays/pick.ts';
import { select } from '../workbench/selection.ts';
import type { Workbench } from '../workbench/workbench.ts';
import { paintCircle, paintRuler } from './ruler.ts';
import { ACTIVE_COLOR } from './overlays/palette.ts';
import type { Shapes } from './overlays/shapes.ts';
import type { Pointer, PointerTool } from './pointer-tool.ts';
import { distance, moved, seenAt, type Point } from '../controls/screen.ts';
import { viewportStore } from './store.ts';

const REACH_PX = { fine: 8, coarse: 16 };
/** Over a hole, the pointer is no longer on the part that has it, so the last few parts that it was on count too. */
const REMEMBERED_PARTS = 3;
const POINTS_NEEDED = { distance: 2, angle: 3, diameter: 3, area: LIMITS.measuredPoints };

type Target = SurfacePoint & Partial<Snap>;

function finish(workbench: Workbench, hits: readonly SurfacePoint[]): void {
  const { kind } = viewportStore(workbench).getState();
  viewportStore(workbench).setState({ hits: [] });
  select(workbench, [addMeasurement(workbench, hits, kind === 'diameter' || kind === 'area' ? kind : undefined)]);
}

/** Ends an area at the corners that it has so far. */
export const closeOutline = (workbench: Workbench): void => finish(workbench, viewportStore(workbench).getState().hits);

/** Each click on a surface adds a point. Drags stay with the camera, so the next point may be round the back. */
export class MeasureTool implements PointerTool {
  readonly cursor = 'crosshair';
  readonly #workbench: Workbench;
  readonly #looks: { send(pointer: Pointer | undefined): void };
  #pointer: Point | undefined;
  #snapped: Target | undefined;
  #recent: readonly PartOfNode[] = [];
  /** Clicks count in their order, however long each takes to snap. */
  #clicks: Promise<void> = Promise.resolve();

  constructor(workbench: Workbench) {
    this.#workbench = workbench;
    this.#looks = latestOnly(workbench.jobs, async (pointer: Pointer | undefined) => {
      const [before, target] = [this.#snapped, pointer && (await this.#targetAt(pointer))];
      this.#snapped = target?.kind && target;
      if (before || this.#snapped) workbench.runtime.screen.present();
    });
  }

  paint(shapes: Shapes, camera: Camera): void {
    const { hits } = viewportStore(this.#workbench).getState();
    const points = hits.map(({ point }) => point);
    const snappedAt = this.#snapped && seenAt(camera, this.#snapped.point);
    const [last, next] = [points.length > 0 && seenAt(camera, points[points.length - 1]), snappedAt ?? this.#pointer];
    if (last && next) shapes.stroke([last, next], 1.25, [...ACTIVE_COLOR, 0.7]);
    paintRuler(shapes, camera, points, ACTIVE_COLOR);
    if (!snappedAt) return;
    if (this.#snapped?.circle) paintCircle(shapes, camera, this.#snapped.circle, ACTIVE_COLOR);
    const diamond = (radiusPx: number): Point[] =>
      (
        [
          [1, 0],
          [0, 1],
          [-1, 0],
          [0, -1],
        ] as const
      ).map((towards) => moved(snappedAt, towards, radiusPx));
    shapes.polygon(diamond(8), [0, 0, 0, 0.6]);
    shapes.polygon(diamond(6), [...ACTIVE_COLOR, 1]);
  }

  hover(pointer: Pointer | undefined): void {
    this.#pointer = pointer?.at;
    this.#looks.send(pointer);
    if (viewportStore(this.#workbench).getState().hits.length > 0) this.#workbench.runtime.screen.present();
  }

  click(pointer: Pointer): void {
    const target = this.#targetAt(pointer);
    const adding = Promise.all([target, this.#clicks]).then(([found]) => this.#add(pointer, found));
    this.#clicks = this.#workbench.jobs.alertOnFailure(adding);
  }

  /** The feature near the pointer, or else the surface under it. Alt turns snapping off. */
  async #targetAt({ at, inFrame, coarse, alt }: Pointer): Promise<Target | undefined> {
    const hit = await pick(this.#workbench, ...inFrame);
    const { camera, kind } = viewportStore(this.#workbench).getState();
    if (!camera || alt || kind === 'volume') return hit;
    if (hit) {
      const others = this.#recent.filter(({ node, part }) => node !== hit.node || part !== hit.part);
      this.#recent = [{ node: hit.node, part: hit.part }, ...others].slice(0, REMEMBERED_PARTS);
    }
    const aim = { camera, atPx: at, reachPx: REACH_PX[coarse ? 'coarse' : 'fine'], surface: hit?.point };
    return (await snapAmong(this.#workbench, this.#recent, aim)) ?? hit;
  }

  async #add({ at, coarse }: Pointer, target: Target | undefined): Promise<void> {
    const workbench = this.#workbench;
    const { kind, camera, hits: all } = viewportStore(workbench).getState();
    const earlier = all.filter(({ node }) => findItem(workbench.scene, node));
    const start = kind === 'area' && earlier.length >= 3 && camera && seenAt(camera, earlier[0].point);
    if (start && distance(start, at) <= REACH_PX[coarse ? 'coarse' : 'fine']) return finish(workbench, earlier);
    if (!target) return;
    const { node, part, point, circle } = target;
    if (kind === 'volume') return select(workbench, [await measureVolume(workbench, { node, part, point })]);
    const added = kind === 'diameter' && earlier.length === 0 && circle ? circle : [point];
    const hits = [...earlier, ...added.map((each) => ({ node, part, point: each }))];
    if (hits.length === POINTS_NEEDED[kind]) finish(workbench, hits);
    else viewportStore(workbench).setState({ hits });
  }
}
