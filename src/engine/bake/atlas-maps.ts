import { LOOK } from '../../geometry/looks/appearance.ts';
import type { Atlas, BakedMaps, MapName } from '../../geometry/looks/atlas.ts';
import type { Vec3 } from '../../geometry/maths/vec3.ts';
import type { WorkControl } from '../../geometry/work/control.ts';
import type { Bindings } from '../gpu/bind-groups.ts';
import type { Gpu } from '../gpu/gpu.ts';
import { HandleGroup } from '../gpu/handle-group.ts';
import type { BufferHandle } from '../gpu/handle.ts';
import type { Kernel, RenderKernel } from '../gpu/kernels.ts';
import { PacedUploads } from '../gpu/paced-uploads.ts';
import { entryKernels, forEach, withWorkspace } from '../mesh/work.ts';
import { prepareCompact, type Scan } from '../primitives/scan.ts';
import type { Workspace } from '../remesh/workspace.ts';
import type { LookSampler, Sampling } from './look-sampler.ts';

const MAP_NAMES: readonly MapName[] = ['color', 'finish', 'glow', 'normal'];
const ENTRIES = ['placeProbes', 'turnNormals', 'storeLooks', 'findDonors', 'fillGaps'] as const;

/** Compiles what `bakeMaps` needs. */
export const prepareMaps = (gpu: Gpu): Promise<[RenderKernel, Record<(typeof ENTRIES)[number], Kernel>, Scan]> =>
  Promise.all([
    gpu.kernels.render({
      name: 'bake/owners',
      vertex: { entryPoint: 'vertexMain' },
      fragment: { entryPoint: 'fragmentMain', targets: [{ format: 'r32uint' }] },
      depthStencil: { format: 'depth32float', depthWriteEnabled: true, depthCompare: 'less' },
    }),
    entryKernels(gpu, { name: 'bake/maps' }, ENTRIES),
    prepareCompact(gpu),
  ]);

/** By texel, its triangle plus one, or zero. */
function drawOwners(
  space: Workspace,
  kernel: RenderKernel,
  { side, indices }: Atlas,
  bindings: Bindings,
): BufferHandle {
  const { gpu } = space;
  const owners = space.buffer('owners of texels', 4 * side ** 2);
  const targets = new HandleGroup();
  try {
    const usage = GPUTextureUsage.RENDER_ATTACHMENT | GPUTextureUsage.COPY_SRC;
    const [color, depth] = (['r32uint', 'depth32float'] as const).map((format) =>
      targets.add(
        gpu.memory.createTexture({ label: 'atlas', owner: 'remesh', width: side, height: side, format, usage }),
      ),
    );
    gpu.submit('owners', (recorder) => {
      const [texture, depths] = [recorder.use(color), recorder.use(depth).createView()];
      const descriptor: GPURenderPassDescriptor = {
        colorAttachments: [{ view: texture.createView(), loadOp: 'clear', storeOp: 'store' }],
        depthStencilAttachment: { view: depths, depthClearValue: 1, depthLoadOp: 'clear', depthStoreOp: 'discard' },
      };
      const group = recorder.bindGroup(kernel, 0, bindings);
      recorder.renderPass(descriptor, (pass) => {
        pass.setPipeline(kernel.pipeline);
        pass.setBindGroup(0, group);
        pass.draw(2 * indices.length);
      });
      recorder.encoder.copyTextureToBuffer({ texture }, { buffer: recorder.use(owners), bytesPerRow: 4 * side }, [
        side,
        side,
      ]);
    });
  } finally {
    targets.release();
  }
  return owners;
}

export interface MapsRequest {
  readonly atlas: Atlas;
  /** What its positions are relative to. */
  readonly origin: Vec3;
  readonly slack: number;
}

/** Paints an atlas with the looks of the nearest surfaces. The maps can be read until `consume` is done. */
export async function bakeMaps<Result>(
  gpu: Gpu,
  sample: LookSampler,
  { atlas, origin, slack }: MapsRequest,
  control: WorkControl,
  consume: (maps: BakedMaps) => Promise<Result>,
): Promise<Result> {
  const [drawing, kernels, compact] = await prepareMaps(gpu);
  const [held, uploads] = [new HandleGroup(), new PacedUploads(gpu)];
  const bake = async (space: Workspace): Promise<Result> => {
    const texelCount = atlas.side ** 2;
    const [atlasPositions, atlasNormals, atlasUvs, atlasIndices] = [
      atlas.positions,
      atlas.normals,
      atlas.uvs,
      atlas.indices,
    ].map((data) => held.add(uploads.add({ label: 'atlas', owner: 'remesh' }, data)));
    await uploads.finish();
    const mesh = { atlasPositions, atlasNormals, atlasUvs, atlasIndices, atlasSide: atlas.side };
    const owners = drawOwners(space, drawing, atlas, mesh);
    const ownedTexels = space.buffer('texels with an owner', 4 * texelCount);
    const counted = { buffer: space.buffer('texel count', 4), index: 0 };
    gpu.submit('texels', (recorder) =>
      compact(recorder, { input: owners, output: ownedTexels, count: texelCount, total: counted }),
    );
    const [total] = new Uint32Array(await space.read(counted.buffer, 4));

    const maps = MAP_NAMES.map((name) => space.buffer(`${name} map`, 4 * texelCount));
    const [colorMap, finishMap, glowMap, normalMap] = maps;
    const seenBits = space.buffer('seen bits', 8 * LOOK.words);
    const bindings = { ...mesh, owners, ownedTexels, colorMap, finishMap, glowMap, normalMap, seenBits };
    const placeProbes: Sampling['placeProbes'] = (recorder, probes, { first, count }) =>
      forEach(recorder, kernels.placeProbes, count, { ...bindings, probes, firstProbe: first });
    const takeLooks: Sampling['takeLooks'] = (recorder, looks, { first, count }) => {
      for (const kernel of [kernels.turnNormals, kernels.storeLooks])
        forEach(recorder, kernel, count, { ...bindings, looks, firstProbe: first });
    };
    await sample(
      space,
      { total, origin, spacing: Math.sqrt(atlas.area / total), slack, placeProbes, takeLooks },
      control,
    );

    // The list of texels has served, and its buffer is used again.
    const donors = ownedTexels;
    gpu.submit('padding', (recorder) => {
      for (const isAlongRows of [0, 1])
        forEach(recorder, kernels.findDonors, atlas.side, { ...bindings, donors, isAlongRows });
      forEach(recorder, kernels.fillGaps, texelCount, { ...bindings, donors });
    });
    const bits = new Uint32Array(await space.read(seenBits, 8 * LOOK.words));
    const seen = MAP_NAMES.map((name) => [name, { set: bits[LOOK[name]], clear: bits[LOOK.words + LOOK[name]] }]);
    const read: BakedMaps['read'] = async (name) =>
      new Uint8Array(await space.read(maps[MAP_NAMES.indexOf(name)], 4 * texelCount));
    return consume({ seen: Object.fromEntries(seen), read });
  };
  return withWorkspace(gpu, atlas.indices.length / 3, control, bake).finally(() => held.release());
}
