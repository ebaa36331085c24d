/** Adds ambient occlusion, the key light's shadow, the ground and edge lines to the meshes' picture, in compute passes. */
import { wholePicture } from '../../geometry/cameras/camera.ts';
import { occlusionRadiusPx } from '../../geometry/looks/mesh-display.ts';
import * as bounds from '../../geometry/maths/bounds.ts';
import * as mat4 from '../../geometry/maths/mat4.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';
import type { Size } from '../../geometry/pictures/raster-image.ts';
import type { Gpu } from '../gpu/gpu.ts';
import type { TextureHandle } from '../gpu/handle.ts';
import type { StructFields } from '../gpu/struct-layout.ts';
import type { Drawing } from './encode-draws.ts';
import { boxAround, groundUnder } from './extent.ts';
import type { FrameMemory } from './frame-memory.ts';
import type { KeyLight } from './key-light.ts';
import type { MeshView } from './mesh-view.ts';

interface Unfinished {
  readonly view: MeshView;
  readonly key: KeyLight;
  readonly color: TextureHandle;
  readonly depth: TextureHandle;
}

/** Returns an rgba32uint texture, whose texels hold the four samples of a pixel as packed colours. */
export type DrawFinish = (drawing: Drawing, memory: FrameMemory, picture: Unfinished) => TextureHandle;

/** The shadow of a wider light would lose its shape. */
const WIDEST_SPREAD = 0.2;
/** Edge lines are one pixel wide in a picture up to about this high, and wider in proportion. */
const HEIGHT_PER_LINE_PX = 1100;

/** A room hides the key light altogether, and would be gloomy if its shadow were as deep as outside. */
const INDOOR_KEY_DEPTH = 0.35;

/** From 0 outside the box to 1 where the eye is a tenth of the way in from every side. */
function indoors({ min, max }: bounds.Bounds, eye: vec3.Vec3): number {
  const shares = eye.map((at, axis) => Math.min(at - min[axis], max[axis] - at) / (max[axis] - min[axis]));
  return Math.min(1, Math.max(0, 10 * Math.min(...shares))) || 0;
}

const workgroupsOver = ({ width, height }: Size): [number, number] => [Math.ceil(width / 8), Math.ceil(height / 8)];

/** `Finishing` in `shaders/raster/finishing.wesl`. */
function finishingUniform({ view: { camera, objects, finish = {} }, key }: Unfinished): StructFields {
  const [box, groundHeight, eye] = [boxAround(objects), groundUnder(objects), mat4.column(camera.worldFromView, 3)];
  const [[middleX, , middleZ], [width, , depth]] = [bounds.center(box), bounds.size(box)];
  const { height: heightPx } = wholePicture(camera);
  const hasSize = bounds.longestSide(box) > 0;
  return {
    toKey: key.towards,
    keyIrradiance: key.irradiance,
    keySpread: Math.min(WIDEST_SPREAD, key.spread),
    keyDepth: 1 - (1 - INDOOR_KEY_DEPTH) * indoors(box, eye),
    groundMiddle: vec3.subtract([middleX, groundHeight, middleZ], eye),
    halfFootprint: [width / 2, depth / 2],
    sceneHeight: Math.max(box.max[1] - groundHeight, 0.02 * bounds.longestSide(box)),
    radiusPx: finish.occlusion ? occlusionRadiusPx(heightPx) : 0,
    linePx: finish.edges ? Math.max(1, Math.round(heightPx / HEIGHT_PER_LINE_PX)) : 0,
    hasShadows: hasSize && !!finish.shadows,
    hasGround: hasSize && !!finish.ground,
    hasPool: hasSize && !!finish.ground && !!finish.pool,
  };
}

export async function prepareFinish(gpu: Gpu): Promise<DrawFinish> {
  const [gather, smooth, apply] = await Promise.all(
    ['gather_shade', 'smooth_shade', 'apply_finish'].map((name) => gpu.kernels.compute({ name: `raster/${name}` })),
  );
  return ({ recorder, camera, shared }, memory, picture) => {
    const stored = (label: string, { width, height }: Size, format: GPUTextureFormat): TextureHandle =>
      memory.texture(label, { width, height, format }, GPUTextureUsage.STORAGE_BINDING);
    const half = { width: Math.ceil(camera.width / 2), height: Math.ceil(camera.height / 2) };
    const [rough, smoothed] = ['rough shade', 'smooth shade'].map((label) => stored(label, half, 'rgba32float'));
    const finished = stored('finished meshes', camera, 'rgba32uint');
    const bindings = {
      ...shared,
      finishing: finishingUniform(picture),
      drawnColor: picture.color,
      drawnDepth: picture.depth,
    };
    recorder.stage('shade');
    recorder.dispatch(gather, { ...bindings, shadeOut: rough }, workgroupsOver(half));
    recorder.dispatch(smooth, { ...bindings, shadeIn: rough, shadeOut: smoothed }, workgroupsOver(half));
    recorder.dispatch(apply, { ...bindings, shadeIn: smoothed, finished }, workgroupsOver(camera));
    return finished;
  };
}
