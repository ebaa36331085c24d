import { bvhKernels, WORKGROUP_SIZE } from '../engine/bvh/build-steps.ts';
import { SceneBvh, type BvhView } from '../engine/bvh/scene-bvh.ts';
import type { Gpu } from '../engine/gpu/gpu.ts';
import { HandleGroup } from '../engine/gpu/handle-group.ts';
import * as bounds from '../geometry/maths/bounds.ts';
import { focalLengthPx, lookAt } from '../geometry/cameras/camera.ts';
import * as mat4 from '../geometry/maths/mat4.ts';
import { mergeTriangles } from '../geometry/meshes/merge-triangles.ts';
import type { Model } from '../geometry/models/model.ts';
import * as vec3 from '../geometry/maths/vec3.ts';
import { uploadMesh } from './bvh-builds.ts';
import { PeerBvh } from './bvh-peer.ts';
import { timeRuns } from './timing.ts';
import type { Measurement } from './workload.ts';

const [WIDTH, HEIGHT] = [1920, 1080];
const RAY_COUNT = WIDTH * HEIGHT;
const RAY_FLOATS = 8;
const TILE = 8;
const CHECKED_EVERY = 401;

/** Down the length of a hall from near one end, in tiles of pixels. In scene space. */
function cameraRays(box: bounds.Bounds, { origin }: BvhView): Float32Array<ArrayBuffer> {
  const [length, height] = bounds.size(box);
  const target = vec3.subtract(vec3.add(bounds.center(box), [0, -0.25 * height, 0]), origin);
  const position = vec3.add(target, [-0.3 * length, -0.03 * height, 0]);
  const sceneFromView = lookAt(position, target, [0, 1, 0]);
  const focalPx = focalLengthPx(HEIGHT, Math.PI / 3);
  const rays = new Float32Array(RAY_FLOATS * RAY_COUNT);
  for (let i = 0; i < RAY_COUNT; i++) {
    const tile = Math.floor(i / TILE ** 2);
    const x = TILE * (tile % (WIDTH / TILE)) + (i % TILE);
    const y = TILE * Math.floor(tile / (WIDTH / TILE)) + (Math.floor(i / TILE) % TILE);
    const direction = mat4.transformDirection(sceneFromView, [x + 0.5 - WIDTH / 2, y + 0.5 - HEIGHT / 2, focalPx]);
    rays.set(position, RAY_FLOATS * i);
    rays.set(vec3.normalize(direction), RAY_FLOATS * i + 4);
  }
  return rays;
}

/** Closest hits at 1080p in a model as it was imported, each primitive an instance: from the camera, or after one bounce. */
export async function measureRays(gpu: Gpu, model: Model, kind: 'primary' | 'diffuse'): Promise<Measurement> {
  const held = new HandleGroup();
  try {
    const geometries = model.primitives.map((primitive) => uploadMesh(gpu, held, primitive));
    const placed = model.placements.map((each) => ({ ...each, geometry: geometries[each.primitive] }));
    const bvh = held.add(new SceneBvh(gpu, { quality: 'high' }));
    await bvh.update(placed.map((each) => ({ ...each, worldFromGeometry: each.modelFromPrimitive, object: 0 })));
    const view = bvh.view()!;
    const box = placed
      .map((each) => bounds.transform(each.geometry.bounds, each.modelFromPrimitive))
      .reduce(bounds.union);
    const [trace, bounce] = await bvhKernels(gpu, 'bench_rays', ['trace', 'bounce'], view);
    const rays = held.add(gpu.memory.upload({ label: 'rays', owner: 'bench' }, cameraRays(box, view)));
    const distances = held.add(gpu.memory.createBuffer({ label: 'distances', owner: 'bench', size: 4 * RAY_COUNT }));
    const bindings = { ...view.bindings, rays, distances, rayCount: RAY_COUNT };
    const workgroups = RAY_COUNT / WORKGROUP_SIZE;
    if (kind === 'diffuse') gpu.submit('bounce', (recorder) => recorder.dispatch(bounce, bindings, workgroups));
    const timing = await timeRuns(gpu, (recorder) => {
      recorder.stage('closest hits');
      recorder.dispatch(trace, bindings, workgroups);
    });

    const { mesh, origin } = mergeTriangles(model);
    const [cast, found] = [new Float32Array(await gpu.read(rays)), new Float32Array(await gpu.read(distances))];
    const sample = Array.from({ length: Math.floor(RAY_COUNT / CHECKED_EVERY) }, (_, i) => i * CHECKED_EVERY);
    const sampled = sample.flatMap((i) => [
      ...[0, 1, 2].map((axis) => cast[RAY_FLOATS * i + axis] + view.origin[axis] - origin[axis]),
      ...cast.subarray(RAY_FLOATS * i + 4, RAY_FLOATS * i + 7),
    ]);
    const check = new PeerBvh(mesh).check(
      sampled,
      sample.map((i) => found[i]),
    );
    const hit = `${((100 * found.filter((t) => t < 1e37).length) / RAY_COUNT).toFixed(1)}% hit`;
    const millions = Number((RAY_COUNT / timing.ms / 1000).toPrecision(4));
    return { ...timing, check: `${millions} million rays a second, ${hit}; ${check}` };
  } finally {
    held.release();
  }
}
