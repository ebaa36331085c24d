/** Splats as the cameras of their capture see them: a depth for each pixel. */
import { principalPoint, scaledTo, type Camera } from '../../geometry/cameras/camera.ts';
import * as mat4 from '../../geometry/maths/mat4.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';
import { LOG_SCALE_RANGE } from '../../geometry/splats/pack-splats.ts';
import type { WorkControl } from '../../geometry/work/control.ts';
import { FrameTargets } from '../frame/frame-targets.ts';
import { DEFAULT_FRAME_SETTINGS } from '../frame/request.ts';
import type { Gpu } from '../gpu/gpu.ts';
import type { HandleGroup } from '../gpu/handle-group.ts';
import type { BufferHandle, TextureHandle } from '../gpu/handle.ts';
import { packArray, type StructFields } from '../gpu/struct-layout.ts';
import type { GpuSplats } from '../splats/gpu-splats.ts';
import { SplatRasteriser } from '../splats/splat-rasteriser.ts';

/** What one binding holds at WebGPU's default limits. Larger photos get smaller maps. */
const ALL_PIXELS = 2 ** 25;

export interface DepthMaps {
  /** What the positions of the kernels are relative to. */
  readonly origin: vec3.Vec3;
  /** At the sizes of the maps. */
  readonly cameras: readonly Camera[];
  /** As `View` of `shaders/fuse/views.wesl`, one by one and as an array. */
  readonly structs: readonly StructFields[];
  readonly views: BufferHandle;
  readonly depths: BufferHandle;
  /** The splats' colours in a view, in the top left of a texture that the next call overwrites. */
  draw(index: number): Promise<TextureHandle>;
}

/** Into `handles`. The cameras are in the coordinates of the splats' file. */
export async function drawDepthMaps(
  gpu: Gpu,
  handles: HandleGroup,
  sets: readonly GpuSplats[],
  whole: readonly Camera[],
  { signal, onProgress }: WorkControl = {},
): Promise<DepthMaps> {
  const zoom = Math.min(1, Math.sqrt(ALL_PIXELS / whole.reduce((sum, { width, height }) => sum + width * height, 0)));
  const cameras = whole.map((camera) =>
    scaledTo(camera, Math.floor(zoom * camera.width), Math.floor(zoom * camera.height)),
  );
  const cores = sets.some(({ hasCores }) => hasCores);
  const [rasterise, findPeaks, smooth, findSlopes] = await Promise.all([
    new SplatRasteriser(gpu, { keepsRoom: true }).prepare({ splats: true, meshes: false, counts: false, cores }),
    gpu.kernels.compute({ name: 'fuse/peaks', constants: { LOG_SCALE_RANGE } }),
    gpu.kernels.compute({ name: 'fuse/smooth' }),
    gpu.kernels.compute({ name: 'fuse/slopes' }),
  ]);
  const [{ origin }] = sets;
  const viewFrom = ({ worldFromView }: Camera, start: vec3.Vec3): mat4.Mat4 =>
    mat4.multiply(mat4.invert(worldFromView), mat4.translation(start));
  let pixels = 0;
  const structs = cameras.map((camera) => ({
    viewFromModel: viewFrom(camera, origin),
    modelFromView: mat4.invert(viewFrom(camera, origin)),
    focalPx: [camera.fx, camera.fy],
    principalPx: principalPoint(camera),
    size: [camera.width, camera.height],
    firstPixel: (pixels += camera.width * camera.height) - camera.width * camera.height,
  }));
  const owner = 'remesh';
  const views = handles.add(
    gpu.memory.upload({ label: 'views', owner }, packArray(findSlopes.struct('View'), structs)),
  );
  const depths = handles.add(gpu.memory.createBuffer({ label: 'depth maps', owner, size: 4 * pixels }));
  const [widest, tallest] = [0, 1].map((axis) => Math.max(...structs.map(({ size }) => size[axis])));
  const { color, depth, slots } = handles.add(new FrameTargets(gpu, widest, tallest));
  const objects = sets.map((splats) => ({ splats, worldFromModel: mat4.IDENTITY }));

  const draw = async (index: number): Promise<TextureHandle> => {
    const frame = { ...DEFAULT_FRAME_SETTINGS, camera: cameras[index], objects, targets: { color, depth, slots } };
    do signal?.throwIfAborted();
    while (!(await gpu.submit('draw a view', (recorder) => rasterise(recorder, frame))).complete);
    return color;
  };
  for (const [index, camera] of cameras.entries()) {
    await draw(index);
    gpu.submit('depth map', (recorder) => {
      const peaks = recorder.scratch('depths of peaks', 4 * camera.width * camera.height);
      const bindings = { view: structs[index], slots, peaks, depths };
      const workgroups = [Math.ceil(camera.width / 8), Math.ceil(camera.height / 8)] as const;
      recorder.clear(peaks);
      let firstSlot = 0;
      for (const set of sets) {
        for (const { count, storedCenters, storedShapes } of set.pages) {
          const page = { viewFromPage: viewFrom(camera, set.origin), firstSlot, count };
          recorder.dispatch(findPeaks, { ...bindings, storedCenters, storedShapes, page }, workgroups);
          firstSlot += count;
        }
      }
      const smoothed = recorder.scratch('smoothed depths', 4 * camera.width * camera.height);
      recorder.dispatch(smooth, { ...bindings, smoothed }, workgroups);
      recorder.dispatch(findSlopes, { ...bindings, peaks: smoothed }, workgroups);
    });
    onProgress?.((index + 1) / cameras.length);
  }
  return { origin, cameras, structs, views, depths, draw };
}
