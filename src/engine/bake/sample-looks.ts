import { brightestGlow, LOOK, materialsInUse, PROBE_FLOATS, type Probes } from '../../geometry/looks/appearance.ts';
import type { Model } from '../../geometry/models/model.ts';
import type { WorkControl } from '../../geometry/work/control.ts';
import { WORKGROUP_SIZE } from '../bvh/build-steps.ts';
import type { ClosestPoints } from '../bvh/closest-points.ts';
import { linearPart } from '../bvh/placement.ts';
import { SceneBvh } from '../bvh/scene-bvh.ts';
import type { Gpu } from '../gpu/gpu.ts';
import type { Kernel } from '../gpu/kernels.ts';
import type { PlacedPiece } from '../raster/gpu-meshes.ts';
import { MeshChunks } from '../raster/mesh-chunks.ts';

/** In the model's units. */
export interface SamplingScale {
  /** Between neighbouring probes. Textures are filtered to it. */
  readonly spacing: number;
  /** How far probes may stray from the surface that they stand for. Within it, one that faces their way is preferred. */
  readonly slack: number;
}

interface Instance extends PlacedPiece {
  readonly kernel: Kernel;
}

/** Bounds the memory on both sides, and the length of a submission. */
const PROBES_AT_ONCE = 2 ** 18;
/** In slacks. Farther out a probe is on a patch over a hole, where the rim's normal would be wrong. */
const NORMAL_REACH = 2;

function lookKernel(gpu: Gpu, TEXTURED: boolean): Promise<Kernel> {
  const constants = { WORKGROUP_SIZE: `${WORKGROUP_SIZE}u` };
  return gpu.kernels.compute({ name: 'bake/look', conditions: { TEXTURED }, constants });
}

/** A counting sort of the samples by instance, since a dispatch can bind only one material's textures. */
function groupByInstance(
  { ids, places }: ClosestPoints,
  instanceCount: number,
  normalReach: number,
): { samples: Uint32Array<ArrayBuffer>; slotOfProbe: Uint32Array; starts: Uint32Array } {
  const slotOfProbe = new Uint32Array(ids.length / 2);
  const starts = new Uint32Array(instanceCount + 1);
  for (let probe = 0; probe < slotOfProbe.length; probe++) starts[ids[2 * probe]]++;
  for (let instance = 1; instance <= instanceCount; instance++) starts[instance] += starts[instance - 1];
  const samples = new Uint32Array(LOOK.words * slotOfProbe.length);
  const floats = new Float32Array(samples.buffer);
  for (let probe = 0; probe < slotOfProbe.length; probe++) {
    const at = LOOK.words * (slotOfProbe[probe] = --starts[ids[2 * probe]]);
    samples[at] = ids[2 * probe + 1];
    floats[at + 1] = places[4 * probe];
    floats[at + 2] = places[4 * probe + 1];
    samples[at + 3] = Number(places[4 * probe + 2] <= normalReach);
  }
  return { samples, slotOfProbe, starts };
}

async function shade(
  gpu: Gpu,
  instances: readonly Instance[],
  found: ClosestPoints,
  { slack, ...shared }: SamplingScale & { readonly brightestGlow: number },
  looks: Uint32Array,
): Promise<void> {
  const { samples, slotOfProbe, starts } = groupByInstance(found, instances.length, NORMAL_REACH * slack);
  const bytes = await gpu.submit('bake', (recorder) => {
    const buffer = recorder.scratch('looks', samples.byteLength);
    gpu.device.queue.writeBuffer(buffer.raw, 0, samples);
    instances.forEach(({ geometry, vertices, material, modelFromPrimitive, kernel }, instance) => {
      const [first, end] = [starts[instance], starts[instance + 1]];
      if (first === end) return;
      const blends = material.source.alphaMode === 'blend';
      const run = {
        ...shared,
        modelFromPart: linearPart(modelFromPrimitive),
        first,
        end,
        blends,
        firstElement: geometry.firstElement ?? 0,
      };
      const bindings = { ...vertices.resources, ...material.bindings.resources, run, samples: buffer };
      recorder.dispatch(kernel, bindings, Math.ceil((end - first) / WORKGROUP_SIZE));
    });
    return recorder.read(buffer, samples.byteLength);
  });
  const shaded = new Uint32Array(bytes);
  for (let probe = 0; probe < slotOfProbe.length; probe++) {
    for (let word = 0; word < LOOK.words; word++)
      looks[LOOK.words * probe + word] = shaded[LOOK.words * slotOfProbe[probe] + word];
  }
}

/** The `LOOK` of the nearest surface for each probe. The model must hold only triangles. Nothing stays allocated. */
export async function sampleLooks(
  gpu: Gpu,
  surfaces: Model,
  { points, origin }: Probes,
  { spacing, slack }: SamplingScale,
  { signal, onProgress }: WorkControl = {},
): Promise<Uint32Array<ArrayBuffer>> {
  const chunks = await MeshChunks.upload(gpu, surfaces);
  const bvh = new SceneBvh(gpu);
  const stop = (): void => bvh.release();
  signal?.addEventListener('abort', stop);
  try {
    const instances: Instance[] = [];
    for (const placed of chunks.meshes.placed)
      instances.push({ ...placed, kernel: await lookKernel(gpu, placed.material.textured) });
    signal?.throwIfAborted();
    await bvh.update(
      instances.map((each) => ({
        geometry: each.geometry,
        worldFromGeometry: each.modelFromPrimitive,
        object: 0,
      })),
    );
    const shared = { spacing, slack, brightestGlow: brightestGlow(materialsInUse(surfaces)) };
    const total = points.length / PROBE_FLOATS;
    const looks = new Uint32Array(LOOK.words * total);
    for (let first = 0; first < total; first += PROBES_AT_ONCE) {
      const count = Math.min(PROBES_AT_ONCE, total - first);
      const found = await bvh.closestPoints(
        { points: points.subarray(PROBE_FLOATS * first, PROBE_FLOATS * (first + count)), origin },
        { backPenalty: slack, onProgress: (share) => onProgress?.((first + share * count) / total) },
      );
      signal?.throwIfAborted();
      if (!found) throw new Error('it has no surface to take colours from');
      await shade(gpu, instances, found, shared, looks.subarray(LOOK.words * first));
    }
    await gpu.memory.settled();
    return looks;
  } finally {
    signal?.removeEventListener('abort', stop);
    bvh.release();
    chunks.release();
  }
}
