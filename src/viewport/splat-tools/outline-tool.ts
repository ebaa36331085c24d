import type { Camera } from '../../geometry/cameras/camera.ts';
import { commitDraft, showDraft } from '../../workbench/splats/draft.ts';
import { MAX_OUTLINE_POINTS, type SplatRegion } from '../../workbench/splats/region.ts';
import { selectSplats } from '../../workbench/splats/select.ts';
import type { DraftSelection } from '../../workbench/splats/store.ts';
import type { Workbench } from '../../workbench/workbench.ts';
import { NEUTRAL_COLOR, UNDERLAY } from '../overlays/palette.ts';
import type { Shapes } from '../overlays/shapes.ts';
import type { Drag, Pointer, PointerTool } from '../pointer-tool.ts';
import { distance, moved, type Point } from '../../controls/screen.ts';
import { modeOf, splatToolStore, type OutlineShape } from './store.ts';

/** Finer points only make the test longer. */
const SPACING_PX = 2;

/** Light over dark, so that it shows on any picture. */
function outline(shapes: Shapes, corners: readonly Point[]): void {
  const sides = corners.map((corner, index) => [corner, corners[(index + 1) % corners.length]]);
  for (const side of sides) shapes.stroke(side, 3, UNDERLAY);
  for (const side of sides) shapes.stroke(side, 1.25, [...NEUTRAL_COLOR, 1]);
}

/** Selects by a rectangle, a lasso or a brush. A drag with Alt stays with the camera. */
export class OutlineTool implements PointerTool {
  readonly #workbench: Workbench;
  readonly cursor = 'crosshair';
  readonly #shape: OutlineShape;
  #camera: Camera | undefined;
  #pointer: Point | undefined;
  #points: readonly Point[] = [];

  constructor(workbench: Workbench, shape: OutlineShape) {
    this.#workbench = workbench;
    this.#shape = shape;
  }

  paint(shapes: Shapes, camera: Camera): void {
    this.#camera = camera;
    const [centre, [from, to]] = [this.#pointer, this.#points];
    if (this.#shape === 'lasso') outline(shapes, this.#points);
    else if (this.#shape === 'rectangle' && to) outline(shapes, [from, [to[0], from[1]], to, [from[0], to[1]]]);
    else if (this.#shape === 'brush' && centre) {
      const onRim = (angle: number): Point =>
        moved(centre, [Math.cos(angle), Math.sin(angle)], splatToolStore(this.#workbench).getState().brushPx);
      outline(
        shapes,
        Array.from({ length: 64 }, (_, step) => onRim((step * Math.PI) / 32)),
      );
    }
  }

  hover(pointer: Pointer | undefined): void {
    this.#pointer = pointer?.at;
    if (this.#shape === 'brush') this.#workbench.runtime.screen.present();
  }

  grab(pointer: Pointer): Drag | undefined {
    if (pointer.alt) return undefined;
    // A tool that has only just been chosen learns the camera with the next frame.
    let camera = this.#camera;
    const draft = (): DraftSelection => ({
      region: this.#region(),
      mode: modeOf(this.#workbench, pointer),
      surface: splatToolStore(this.#workbench).getState().surface,
      camera: (camera ??= this.#camera),
    });
    this.#points = [pointer.at];
    const show = (): void => this.#camera && showDraft(this.#workbench, draft());
    if (this.#shape === 'brush') show();
    return {
      move: (to) => {
        this.#pointer = to;
        const points = this.#points;
        if (this.#shape === 'rectangle') this.#points = [points[0], to];
        else if (distance(points[points.length - 1], to) < SPACING_PX) return;
        // A very long outline gives up every second point.
        else if (points.length < MAX_OUTLINE_POINTS) this.#points = [...points, to];
        else this.#points = [...points.filter((_, index) => index % 2 === 1), to];
        show();
      },
      end: (cancelled) => {
        if (cancelled || !this.#camera) showDraft(this.#workbench, undefined);
        else if (this.#points.length === 1 && this.#shape !== 'brush') this.click({ ...pointer, alt: false });
        else void this.#workbench.jobs.alertOnFailure(commitDraft(this.#workbench, draft()));
        this.#points = [];
        this.#workbench.runtime.screen.present();
      },
    };
  }

  click(pointer: Pointer): void {
    if (pointer.alt) return;
    const { brushPx: radius, surface } = splatToolStore(this.#workbench).getState();
    const { at } = pointer;
    const region: SplatRegion =
      this.#shape === 'brush' ? { shape: 'brush', points: [at], radius } : { shape: 'pixel', at };
    void this.#workbench.jobs.alertOnFailure(
      selectSplats(this.#workbench, region, { mode: modeOf(this.#workbench, pointer), surface, camera: this.#camera }),
    );
  }

  #region(): SplatRegion {
    const points = this.#points;
    if (this.#shape === 'rectangle') return { shape: 'rectangle', from: points[0], to: points[points.length - 1] };
    if (this.#shape === 'lasso') return { shape: 'lasso', points };
    return { shape: 'brush', points, radius: splatToolStore(this.#workbench).getState().brushPx };
  }
}
