import * as bounds from '../../geometry/maths/bounds.ts';
import { lensOf, type Camera } from '../../geometry/cameras/camera.ts';
import * as mat4 from '../../geometry/maths/mat4.ts';
import { LOG_SCALE_RANGE } from '../../geometry/splats/pack-splats.ts';
import type { VolumeShape } from '../../geometry/splats/splat-edits.ts';
import { isLogarithmic, SPLAT_PROPERTIES, type SplatProperty } from '../../geometry/splats/splat-properties.ts';
import type { Vec3 } from '../../geometry/maths/vec3.ts';
import type { Gpu } from '../gpu/gpu.ts';
import type { BufferHandle } from '../gpu/handle.ts';
import type { Recorder } from '../gpu/recorder.ts';
import type { StructFields } from '../gpu/struct-layout.ts';
import { pagesOf, uploadFor, workgroupsFor, type Cloud } from './pages.ts';

export type Pixel = readonly [x: number, y: number];

/** A rectangle is given by two opposite corners. */
export interface ScreenTest {
  readonly kind: 'rectangle' | 'lasso' | 'brush';
  readonly camera: Camera;
  readonly points: readonly Pixel[];
  readonly radiusPx?: number;
}

export type SplatTest =
  | { readonly kind: 'all' }
  | ScreenTest
  | { readonly kind: VolumeShape; readonly unitFromWorld: mat4.Mat4 }
  | { readonly kind: 'color'; readonly color: Vec3; readonly tolerance: number }
  | { readonly kind: 'range'; readonly property: SplatProperty; readonly min: number; readonly max: number }
  /** Splats that were seen clearly or can never be seen, and whose weight in a pixel stayed under `below`. It needs `weights`. */
  | { readonly kind: 'faint'; readonly below: number };

/** The `peak` of a `Contribution`, and where the cloud's splats begin in it. */
export interface Weights {
  readonly peaks: BufferHandle;
  readonly firstSlot: number;
}

/** Adds to the mask in `hits`. Given `weights`, any test but `faint` takes only splats on the surface that they saw. */
export type MarkHits = (
  recorder: Recorder,
  cloud: Cloud,
  test: SplatTest,
  hits: BufferHandle,
  weights?: Weights,
) => void;

const TESTS = ['all', 'rectangle', 'lasso', 'brush', 'box', 'sphere', 'color', 'range', 'faint'];
/** A long stroke is tested in pieces, each within a small box. */
const SEGMENTS_PER_PIECE = 64;
const LARGEST = 3e38;
const NO_LENS = { focalPx: [1, 1], principalPx: [0, 0], near: 0, far: 0 };

export const logScaleOf = ({ worldFromModel }: Cloud): number =>
  Math.log(Math.abs(mat4.determinant(worldFromModel))) / 3;

function screenPieces({ kind, camera, points, radiusPx = 0 }: ScreenTest): StructFields[] {
  const matrix = mat4.invert(camera.worldFromView);
  const stride = kind === 'brush' ? SEGMENTS_PER_PIECE : points.length;
  return Array.from({ length: points.length && Math.ceil(points.length / stride) }, (_, piece) => {
    const firstPoint = piece * stride;
    const some = points.slice(firstPoint, firstPoint + stride + 1);
    const { min, max } = bounds.ofPositions(some.flatMap(([x, y]) => [x, y, 0]));
    const [low, high] = [min.map((value) => value - radiusPx), max.map((value) => value + radiusPx)];
    return { matrix, low, high, firstPoint, pointCount: some.length, radiusPx };
  });
}

/** The fields of the shader's `Test` that differ from the plain ones, for each dispatch. `matrix` starts from the world. */
function piecesOf(test: SplatTest): StructFields[] {
  switch (test.kind) {
    case 'all':
      return [{}];
    case 'box':
    case 'sphere':
      return [{ matrix: test.unitFromWorld }];
    case 'color': {
      const [low, high] = [-1, 1].map((side) => test.color.map((value) => value + side * test.tolerance));
      return [{ low, high }];
    }
    case 'range': {
      const [low, high] = [test.min, test.max]
        .map((value) => (isLogarithmic(test.property) ? Math.log(Math.max(0, value)) : value))
        .map((value) => [Math.max(-LARGEST, Math.min(LARGEST, value))]);
      return [{ low, high, property: SPLAT_PROPERTIES.indexOf(test.property) }];
    }
    case 'faint':
      return [{ high: [test.below] }];
    default:
      return screenPieces(test);
  }
}

export async function prepareHits(gpu: Gpu): Promise<MarkHits> {
  const kernel = await gpu.kernels.compute({ name: 'select/hits', constants: { LOG_SCALE_RANGE } });
  return (recorder, cloud, test, hits, weights) => {
    const outline = uploadFor(gpu, recorder, new Float32Array('points' in test ? test.points.flat() : []));
    const shared = { hits, outline, peaks: weights?.peaks ?? outline };
    const testLens = 'camera' in test ? lensOf(test.camera) : NO_LENS;
    const plain = {
      kind: TESTS.indexOf(test.kind),
      low: [],
      high: [],
      property: 0,
      firstPoint: 0,
      pointCount: 0,
      radiusPx: 0,
      logScale: logScaleOf(cloud),
      surfaceOnly: weights !== undefined && test.kind !== 'faint',
    };
    for (const piece of piecesOf(test)) {
      let firstSlot = weights?.firstSlot ?? 0;
      for (const { stored, page, worldFromStored, isHidden } of pagesOf(cloud)) {
        if (isHidden) {
          // It has bits in the mask, but it was not drawn, and so has no weights.
          firstSlot -= page.count;
          continue;
        }
        const matrix = mat4.multiply((piece.matrix as mat4.Mat4 | undefined) ?? mat4.IDENTITY, worldFromStored);
        const bindings = { ...stored, ...shared, testLens, test: { ...plain, ...piece, page, matrix, firstSlot } };
        recorder.dispatch(kernel, bindings, workgroupsFor(page.count));
      }
    }
  };
}
