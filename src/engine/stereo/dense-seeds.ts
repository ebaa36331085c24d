/**
 * Points to start a fit from, by multi-view stereo on thumbnails. Structure from motion finds few on the ground and in
 * the background, and splats are slow to grow where there are none.
 */
import { principalPoint, rayThrough, scaledTo, type Camera } from '../../geometry/cameras/camera.ts';
import type { CapturePoints } from '../../geometry/captures/capture.ts';
import { viewingDistance } from '../../geometry/captures/seed-splats.ts';
import * as mat4 from '../../geometry/maths/mat4.ts';
import { meanOf } from '../../geometry/maths/similarity.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';
import type { WorkControl } from '../../geometry/work/control.ts';
import type { Gpu } from '../gpu/gpu.ts';
import { HandleGroup } from '../gpu/handle-group.ts';
import type { TextureHandle } from '../gpu/handle.ts';
import type { Kernel } from '../gpu/kernels.ts';
import { submitSliced } from '../gpu/slices.ts';
import type { StructValue } from '../gpu/struct-layout.ts';
import { PARTNERS, planSweep, type Station } from './plan.ts';
import { SpreadPoints } from './spread-points.ts';

const CELL_PX = 3;
/** The pixels of all thumbnails together, and of one. They bound the time and the memory. */
const [ALL_PIXELS, MOST_PIXELS] = [12e6, 300_000];
const READ_AT_ONCE = 8;

interface Thumbnail extends Station {
  readonly texture: TextureHandle;
  readonly cells: readonly [columns: number, rows: number];
  readonly firstCell: number;
}

type StereoKernels = Readonly<Record<'reduce' | 'sweep' | 'confirm', Kernel>>;

const cellCount = ({ cells }: Thumbnail): number => cells[0] * cells[1];
const workgroupsFor = (sides: readonly number[]): [number, number] => [
  Math.ceil(sides[0] / 8),
  Math.ceil(sides[1] / 8),
];

/** The struct `Partner` of `shaders/stereo/rig.wesl`. */
function partnerOf({ camera }: Thumbnail, other: Thumbnail, isMissing: boolean): StructValue {
  const [cx, cy] = principalPoint(other.camera);
  const inPixels = ([x, y, z]: vec3.Vec3): vec3.Vec3 => [other.camera.fx * x + cx * z, other.camera.fy * y + cy * z, z];
  const through = (x: number, y: number): vec3.Vec3 =>
    inPixels(mat4.transformDirection(other.viewFromWorld, rayThrough(camera, x, y).direction));
  const z = through(0, 0);
  return {
    x: vec3.subtract(through(1, 0), z),
    y: vec3.subtract(through(0, 1), z),
    z,
    shift: inPixels(mat4.transformPoint(other.viewFromWorld, mat4.column(camera.worldFromView, 3))),
    firstCell: other.firstCell,
    columns: other.cells[0],
    rows: isMissing ? 0 : other.cells[1],
  };
}

function descentIn({ camera }: Thumbnail, down: vec3.Vec3): vec3.Vec3 {
  const at = (x: number, y: number): number => vec3.dot(down, rayThrough(camera, x, y).direction);
  return [at(1, 0) - at(0, 0), at(0, 1) - at(0, 0), at(0, 0)];
}

function addSamples(points: SpreadPoints, { camera, cells }: Thumbnail, samples: ArrayBuffer): void {
  const [nearnesses, colors] = [new Float32Array(samples), new Uint32Array(samples)];
  for (let cell = 0; 2 * cell < colors.length; cell++) {
    if (nearnesses[2 * cell] <= 0) continue;
    const depth = 1 / nearnesses[2 * cell];
    const [column, row] = [cell % cells[0], Math.floor(cell / cells[0])];
    const { origin, direction } = rayThrough(camera, CELL_PX * (column + 0.5), CELL_PX * (row + 0.5));
    points.add(vec3.add(origin, vec3.scale(direction, depth)), (CELL_PX * depth) / camera.fx, colors[2 * cell + 1]);
  }
}

/** Give it each photo that will be fitted to, and then ask for the points. */
export class DenseSeeds {
  readonly #gpu: Gpu;
  readonly #kernels: StereoKernels;
  readonly #pixelsEach: number;
  readonly #handles = new HandleGroup();
  readonly #thumbnails: Thumbnail[] = [];
  #cells = 0;

  static async create(gpu: Gpu, photoCount: number): Promise<DenseSeeds> {
    const [reduce, sweep, confirm] = await Promise.all(
      ['reduce', 'sweep', 'confirm'].map((name) =>
        gpu.kernels.compute({ name: `stereo/${name}`, constants: { CELL_PX: `${CELL_PX}u` } }),
      ),
    );
    return new DenseSeeds(gpu, { reduce, sweep, confirm }, Math.min(MOST_PIXELS, ALL_PIXELS / photoCount));
  }

  private constructor(gpu: Gpu, kernels: StereoKernels, pixelsEach: number) {
    this.#gpu = gpu;
    this.#kernels = kernels;
    this.#pixelsEach = pixelsEach;
  }

  /** `photo` is a pinhole's, and may be released at once. Where it is transparent, it gives no points. */
  add(whole: Camera, photo: TextureHandle): void {
    const zoom = Math.min(1, Math.sqrt(this.#pixelsEach / (whole.width * whole.height)));
    const [width, height] = [whole.width, whole.height].map((side) => Math.ceil(zoom * side));
    const usage = GPUTextureUsage.TEXTURE_BINDING | GPUTextureUsage.STORAGE_BINDING;
    const request = { label: 'thumbnail', owner: 'photos', width, height, format: 'rgba16float', usage } as const;
    const thumbnail = this.#handles.add(this.#gpu.memory.createTexture(request));
    this.#gpu.submit('reduce a photo', (recorder) =>
      recorder.dispatch(this.#kernels.reduce, { photo, thumbnail }, workgroupsFor([width, height])),
    );
    this.#thumbnails.push({
      camera: scaledTo(whole, width, height),
      viewFromWorld: mat4.invert(whole.worldFromView),
      texture: thumbnail,
      cells: [Math.max(1, Math.floor(width / CELL_PX)), Math.max(1, Math.floor(height / CELL_PX))],
      firstCell: this.#cells,
    });
    this.#cells += cellCount(this.#thumbnails.at(-1)!);
  }

  /** The `sparse` points, and as many more as make up `most`. */
  async find(sparse: CapturePoints, most: number, control: WorkControl = {}): Promise<CapturePoints> {
    const [gpu, thumbnails, { sweep, confirm }] = [this.#gpu, this.#thumbnails, this.#kernels];
    const room = most - sparse.positions.length / 3;
    if (room <= 0 || thumbnails.length === 0) return sparse;
    const distance = viewingDistance(
      thumbnails.map(({ camera }) => camera.worldFromView),
      sparse,
    );
    const nearnesses = this.#handles.add(
      gpu.memory.createBuffer({ label: 'stereo depths', owner: 'photos', size: 4 * this.#cells }),
    );
    const bilinear = gpu.device.createSampler({ minFilter: 'linear', magFilter: 'linear' });
    const down = vec3.normalize(meanOf(thumbnails.map(({ camera }) => mat4.column(camera.worldFromView, 1))));
    const rigs: StructValue[] = [];
    const work = { ...control, label: 'plane sweep', total: thumbnails.length, firstSlice: 1 };
    await submitSliced(gpu, work, (recorder, first, count) => {
      for (let index = first; index < first + count; index++) {
        const { partners, ...planes } = planSweep(thumbnails, index, sparse.positions, distance);
        const own = thumbnails[index];
        const others = Array.from({ length: PARTNERS }, (_, i) => thumbnails[partners[i] ?? index]);
        const rig = (rigs[index] = {
          ...planes,
          descent: descentIn(own, down),
          cells: own.cells,
          firstCell: own.firstCell,
          partners: others.map((other) => partnerOf(own, other, other === own)),
        });
        const textures = Object.fromEntries(others.map(({ texture }, i) => [`partner${i}`, texture]));
        const bindings = { ...textures, rig, thumbnail: own.texture, bilinear, nearnesses };
        if (partners.length > 1) recorder.dispatch(sweep, bindings, workgroupsFor(own.cells));
      }
    });

    const points = new SpreadPoints(this.#cells);
    for (let first = 0; first < thumbnails.length; first += READ_AT_ONCE) {
      control.signal?.throwIfAborted();
      const some = thumbnails.slice(first, first + READ_AT_ONCE);
      const reads = gpu.submit('confirm depths', (recorder) =>
        some.map((own, i) => {
          const samples = recorder.scratch('stereo samples', 8 * cellCount(own));
          const bindings = { rig: rigs[first + i], thumbnail: own.texture, nearnesses, samples };
          recorder.dispatch(confirm, bindings, workgroupsFor(own.cells));
          return recorder.read(samples, 8 * cellCount(own));
        }),
      );
      for (const [i, samples] of (await Promise.all(reads)).entries()) addSamples(points, some[i], samples);
    }
    return points.after(sparse, room);
  }

  release(): void {
    this.#handles.release();
  }
}
