/** A capture's photos as views for the trainer, each with what has been learnt of it. */
import { principalPoint, type Camera } from '../../geometry/cameras/camera.ts';
import type { Photo } from '../../geometry/captures/capture.ts';
import { correctedCamera, PLAIN_LOOK, type Correction, type Look } from '../../geometry/captures/corrections.ts';
import { lookPredictor } from '../../geometry/captures/predict-look.ts';
import { seededRandom } from '../../geometry/maths/random.ts';
import type { TextureHandle } from '../gpu/handle.ts';
import { LookLearner, PoseLearner, RIGID_VALUES } from './corrector.ts';
import type { FitView } from './loss.ts';
import { PhotoOrder } from './photo-order.ts';
import type { PhotoStore } from './photo-store.ts';
import { photoHaste, rateAlong, reductionAt, type Recipe } from './recipe.ts';
import type { TrainingView } from './trainer.ts';

export interface CaptureViewsOptions {
  readonly photos: readonly Photo[];
  /** The indices of the photos that are fitted to. */
  readonly taught: readonly number[];
  readonly recipe: Recipe;
  readonly steps: number;
  readonly distance: number;
  /** For each photo, from an earlier run. */
  readonly corrections?: readonly Correction[];
  /** The corrections stay as they are, but for the aligning of a held-out photo. */
  readonly isFixed?: boolean;
}

const NEAR_DISTANCES = 0.04;
const BLACK = [0, 0, 0] as const;

/** The camera whose pixels are squares of this one's. What is left over at the right and below is cut off. */
function reduced(camera: Camera, by: number): Camera {
  const [cx, cy] = principalPoint(camera);
  const [width, height] = [Math.floor(camera.width / by), Math.floor(camera.height / by)];
  return { ...camera, width, height, fx: camera.fx / by, fy: camera.fy / by, cx: cx / by, cy: cy / by };
}

export class CaptureViews {
  /** Of all the photos, as they were posed. */
  readonly cameras: readonly Camera[];
  readonly order: PhotoOrder;
  readonly #store: PhotoStore;
  readonly #options: CaptureViewsOptions;
  readonly #poses: readonly PoseLearner[];
  readonly #looks: LookLearner;
  /** By a photo's index, its place among those that are fitted to. */
  readonly #places: ReadonlyMap<number, number>;
  #group = -1;

  constructor(store: PhotoStore, options: CaptureViewsOptions) {
    const { taught, recipe, steps, distance, corrections } = options;
    this.#store = store;
    this.#options = options;
    this.#places = new Map(taught.map((index, place) => [index, place]));
    this.cameras = store.facts.map(({ camera }) => ({ ...camera, near: NEAR_DISTANCES * distance }));
    this.order = new PhotoOrder(taught, store.groupSize, steps);
    this.#poses = this.cameras.map(
      (camera, i) => new PoseLearner(camera, distance, corrections?.[i]?.pose, this.isTaught(i)),
    );
    this.#looks = new LookLearner(
      recipe.look,
      taught.map((index) => corrections?.[index]?.look ?? PLAIN_LOOK),
    );
  }

  /** Up to `count` views for the steps from `step` on. Transparent photos get a new background at every step. */
  async forSteps(step: number, count: number): Promise<TrainingView[]> {
    const { recipe, steps } = this.#options;
    const { photos, group, nextGroup } = this.order.turnAt(step);
    const indices = photos.slice(0, count);
    const loading = this.#store.textures(indices);
    if (group !== this.#group && this.#store.groupSize < this.cameras.length)
      void this.#store.readAhead([...photos, ...nextGroup()]);
    this.#group = group;
    const haste = photoHaste(steps / this.#places.size);
    return (await loading).map((photo, i) => {
      const [index, progress, random] = [indices[i], (step + i) / steps, seededRandom(-step - i)];
      const [place, camera] = [this.#places.get(index)!, correctedCamera(this.cameras[index], this.#poses[index])];
      const reduction = reductionAt(recipe, progress, camera);
      return {
        camera: reduced(camera, reduction),
        photo,
        reduction,
        background: this.#store.facts[index].hasAlpha ? [random(), random(), random()] : BLACK,
        look: this.#looks.lookOf(place),
        learn: ({ look, pose }) => {
          if (this.#options.isFixed) return;
          if (progress >= recipe.look.from) this.#looks.learn(place, look, progress, haste);
          if (progress >= recipe.pose.from)
            this.#poses[index].learn(pose, haste * rateAlong(recipe.pose.ratePx, progress));
        },
      };
    });
  }

  isTaught(index: number): boolean {
    return this.#places.has(index);
  }

  /** The look of any photo, as things stand. A held-out one's look and focal lengths are predicted, without its pixels. */
  looks(): (index: number) => Look {
    const { photos, taught, distance, corrections, isFixed } = this.#options;
    if (isFixed) return (index) => corrections![index].look;
    const predictorOf = (valuesOf: (index: number, place: number) => Look): ((index: number) => Look) => {
      const known = taught.map((index, place) => ({ ...photos[index], index, look: valuesOf(index, place) }));
      const predict = taught.length < photos.length ? lookPredictor(known, distance) : undefined;
      return (index) => known[this.#places.get(index) ?? -1]?.look ?? predict!({ ...photos[index], index });
    };
    const lookOf = predictorOf((_, place) => this.#looks.lookOf(place));
    const zoomOf = predictorOf((index) => this.#poses[index].pose.slice(RIGID_VALUES));
    return (index) => {
      const learner = this.#poses[index];
      learner.pose = [...learner.pose.slice(0, RIGID_VALUES), ...zoomOf(index)];
      return lookOf(index);
    };
  }

  /** Whole and on black. */
  toScore(index: number, photo: TextureHandle, look: Look): FitView {
    return { camera: correctedCamera(this.cameras[index], this.#poses[index]), photo, background: BLACK, look };
  }

  /** A view that only moves its own camera to where the splats, whose poses were refined too, match it best. */
  toAlign(index: number, photo: TextureHandle, look: Look, isFirst: boolean): TrainingView {
    if (isFirst) this.#poses[index].forgetAlignment();
    const learn: TrainingView['learn'] = ({ pose }) => this.#poses[index].align(pose);
    return { ...this.toScore(index, photo, look), onlyAligns: true, learn };
  }

  corrections(): Correction[] {
    const lookOf = this.looks();
    return this.#poses.map((learner, index) => ({ look: lookOf(index), pose: learner.pose }));
  }
}
