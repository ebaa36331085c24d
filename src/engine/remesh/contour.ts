import type { QuadMesh } from '../../geometry/meshes/quad-mesh.ts';
import type { BufferHandle } from '../gpu/handle.ts';
import { measureDistances } from './distance.ts';
import { slabSizes, type Slab } from './slabs.ts';
import type { Survey } from './survey.ts';
import { runWalk } from './walk.ts';
import type { Workspace } from './workspace.ts';

/** A slab's part of the result. */
interface SlabOutput {
  /** Four floats each: a position in voxels, and the sharpness. */
  readonly vertices: BufferHandle;
  /** Four indices each, into the vertices of all slabs. */
  readonly quads: BufferHandle;
}

/** What the survey leaves of the run's progress. */
const SHARE = 0.65;

export async function contourSlab(work: Workspace, survey: Survey, slab: Slab): Promise<SlabOutput> {
  const { band, walk, signs, cells, standOff } = survey;
  const share = SHARE / survey.slabs.length;
  const sizes = slabSizes(slab);
  const solid = survey.mode === 'solid';
  // Where the surface lies on the source, no end of a crossing edge is further from it than a voxel.
  const reach = cells.thickened ? walk.margin : 1;
  const { squaredDistances, nearest } = await measureDistances(
    work,
    { band, walk, slab, reach },
    (solid ? 0.6 : 0.8) * share,
  );
  work.free(squaredDistances);

  const hits = work.buffer('edge hits', sizes.hits);
  const crossings = work.buffer('edge crossings', sizes.crossings);
  const output = { vertices: work.buffer('vertices', sizes.vertices), quads: work.buffer('quads', sizes.quads) };
  const triangleBits = 32 - Math.clz32(walk.triangles);
  const bindings = {
    ...band,
    ...signs,
    ...survey.shaping,
    ...walk.source,
    ...cells.bindings,
    ...output,
    slab,
    standOff,
    triangleBits,
    nearest,
    hits,
    crossings,
  };
  if (solid) await runWalk(work, walk, { kernel: 'hits', reach: 1, share: 0.2 * share }, bindings);
  await work.run({ kernel: 'crossings', items: slab.cellsWithHalo, share: 0.08 * share }, bindings);
  await work.run({ kernel: 'quads', items: slab.cells, share: 0.02 * share }, bindings);
  await work.run({ kernel: 'vertices', items: slab.vertices, share: 0.1 * share }, bindings);
  work.free(nearest, hits, crossings);
  return output;
}

/** Contours slab after slab, and gathers the result in the model's units. */
export async function contour(work: Workspace, survey: Survey): Promise<QuadMesh> {
  const { origin, voxelSize } = survey.grid;
  const totals = survey.cells.layers.at(-1)!;
  const positions = new Float32Array(3 * totals.vertices);
  const sharpness = new Float32Array(totals.vertices);
  const quads = new Uint32Array(4 * totals.quads);
  for (const slab of survey.slabs) {
    const output = await contourSlab(work, survey, slab);
    const sizes = slabSizes(slab);
    quads.set(new Uint32Array(await work.read(output.quads, sizes.quads)), 4 * slab.firstQuad);
    const vertices = new Float32Array(await work.read(output.vertices, sizes.vertices));
    work.free(output.vertices, output.quads);
    for (let i = 0, vertex = slab.firstVertex; i < vertices.length; i += 4, vertex++) {
      for (let axis = 0; axis < 3; axis++) positions[3 * vertex + axis] = origin[axis] + voxelSize * vertices[i + axis];
      sharpness[vertex] = vertices[i + 3];
    }
  }
  return { positions, sharpness, quads };
}
