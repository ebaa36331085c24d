/** What a mesh's signed distance field answers. Lengths are in the units of its file; `docs/internals/fields.md` has the methods. */
import { analyseField, correlateFields, smoothSolid, type FieldAnalysis } from '../../engine/field/mesh-fields.ts';
import { releaseMesh } from '../../engine/mesh/gpu-mesh.ts';
import { ResolutionError } from '../../engine/remesh/errors.ts';
import * as bounds from '../../geometry/maths/bounds.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';
import { DEFAULT_FIELD_RESOLUTION } from '../../geometry/meshes/dense-grid.ts';
import { mergeTriangles } from '../../geometry/meshes/merge-triangles.ts';
import { completeRemeshSettings } from '../../geometry/meshes/remesh-settings.ts';
import type { JobContext } from '../../geometry/work/control.ts';
import { agreementLimit, type AgreementLimit } from '../../ops/field/agreement.ts';
import type { ModelInfo } from '../../ops/info.ts';
import type { PreparedSource } from '../../ops/remesh/prepare.ts';
import { runInWorker } from '../../ops/worker/pool.ts';
import { splitJob } from '../../runtime/jobs.ts';
import type { NodeId, SceneNode } from '../../scene/document.ts';
import { nodeById } from '../../scene/edits.ts';
import { resultName } from '../../scene/title.ts';
import { addDerived } from '../derive.ts';
import { scopeIn, type Scope } from '../node-model.ts';
import { modelOfNodes, remeshSettingsOf } from '../repair/remesh.ts';
import { readSolid, solidFile } from '../repair/solid-file.ts';
import { sourcesOf } from '../repair/sources.ts';
import type { Workbench } from '../workbench.ts';

export type { FieldAnalysis };

export interface FieldOptions {
  /** Voxels along the longest side. */
  readonly resolution?: number;
  readonly signal?: AbortSignal;
}

export interface Agreement extends AgreementLimit {
  readonly frequencies: number[];
  readonly correlation: number[];
  readonly voxelSize: number;
}

export interface SmoothOptions extends FieldOptions {
  /** Waves of this length are halved, and shorter ones go. */
  readonly wavelength: number;
}

export interface Smoothed {
  /** The id of the result. */
  readonly node: NodeId;
  readonly after: ModelInfo;
}

/** The finest grids that a comparison picks for itself, without a graphics card and with one. */
const FINEST_COMPARISON = { software: 128, hardware: 384 };

const checked = (resolution: number = DEFAULT_FIELD_RESOLUTION): number =>
  completeRemeshSettings({ resolution }).resolution;

function fieldJob<Result>(
  workbench: Workbench,
  label: string,
  node: SceneNode,
  signal: AbortSignal | undefined,
  work: (context: JobContext) => Promise<Result>,
): Promise<Result> {
  return workbench.jobs.run(`${label} ${node.name}`, work, { signal, subject: node.name });
}

/** The nodes' triangles as the remesher takes them, less `origin`: their own, unless one is given. */
async function sourceOf(
  workbench: Workbench,
  nodes: readonly SceneNode[],
  context: JobContext,
  { origin: given, ...scope }: Scope & { readonly origin?: vec3.Vec3 } = {},
): Promise<{ source: PreparedSource; origin: vec3.Vec3 }> {
  const { mesh, origin: own } = mergeTriangles(await modelOfNodes(workbench, nodes, context, scope));
  if (mesh.indices.length === 0) throw new Error(`${nodes[0].name}: it has no triangles, and so no distance field`);
  const origin = given ?? own;
  const shift = vec3.subtract(own, origin);
  const positions = mesh.positions.map((value, i) => value + shift[i % 3]);
  const task = { mesh: { ...mesh, positions }, settings: completeRemeshSettings({}) };
  return { source: await runInWorker('remeshSource', task, context), origin };
}

/** The signed distances to a mesh's solid on a dense grid, with their spectrum. */
export async function distanceField(
  workbench: Workbench,
  id: NodeId,
  { resolution, signal }: FieldOptions = {},
): Promise<FieldAnalysis> {
  const node = nodeById(workbench.scene, id);
  const voxels = checked(resolution);
  return fieldJob(workbench, 'Measuring the distance field of', node, signal, async (context) => {
    const [preparing, measuring] = splitJob(context, [1, 9]);
    const { source, origin } = await sourceOf(workbench, [node], preparing);
    const field = await analyseField((await workbench.runtime.engine()).gpu, source, voxels, measuring);
    return { ...field, origin: vec3.add(field.origin, origin) };
  });
}

/** The feature size down to which a result agrees with what it was made from. */
export async function measureAgreement(
  workbench: Workbench,
  id: NodeId,
  { resolution, signal }: FieldOptions = {},
): Promise<Agreement> {
  const node = nodeById(workbench.scene, id);
  const originals = sourcesOf(workbench, node);
  if (originals.length === 0) throw new Error(`${node.name}: it was not made from an object that is in the scene`);
  checked(resolution);
  return fieldJob(workbench, 'Comparing the spectrum of', node, signal, async (context) => {
    const [first, second, measuring] = splitJob(context, [1, 1, 10]);
    const { source, origin } = await sourceOf(workbench, originals, first, scopeIn(node.recipe));
    const pair = [source, (await sourceOf(workbench, [node], second, { origin })).source] as const;
    const { gpu } = await workbench.runtime.engine();
    // Only a grid finer than the remesh's own can see what that lost.
    const finest = FINEST_COMPARISON[gpu.adapter.software ? 'software' : 'hardware'];
    const wanted = resolution ?? Math.min(finest, 4 * (remeshSettingsOf(node)?.resolution ?? finest));
    const curve = await correlateFields(gpu, pair, wanted, measuring).catch((error: unknown) => {
      if (resolution !== undefined || !(error instanceof ResolutionError)) throw error;
      return correlateFields(gpu, pair, error.largestResolution, measuring);
    });
    return { ...agreementLimit(curve.frequencies, curve.correlation), ...curve };
  });
}

/** Puts a smoothed solid in a mesh's place and hides the mesh, as one undo step. */
export async function smoothNode(workbench: Workbench, id: NodeId, options: SmoothOptions): Promise<Smoothed> {
  const node = nodeById(workbench.scene, id);
  const parameters = { resolution: checked(options?.resolution), wavelength: options?.wavelength };
  return fieldJob(workbench, 'Smoothing', node, options?.signal, async (context) => {
    const [preparing, filtering] = splitJob(context, [1, 9]);
    const { source, origin } = await sourceOf(workbench, [node], preparing);
    const { wavelength } = parameters;
    const longest = bounds.longestSide(bounds.ofPositions(source.positions)) / 2;
    if (!(Number.isFinite(wavelength) && wavelength > 0 && wavelength <= longest))
      throw new RangeError(`wavelength must be above 0 and at most ${longest}, half its length, not ${wavelength}`);
    const { gpu } = await workbench.runtime.engine();
    const { mesh } = await smoothSolid(gpu, source, parameters, filtering);
    try {
      const read = await readSolid(gpu, mesh, origin, context.signal);
      const { glb, model } = await solidFile(read, origin);
      const result = await addDerived(workbench, {
        source: id,
        name: resultName(node.name, 'smoothed'),
        file: { path: 'smoothed.glb', blob: glb },
        model,
        recipe: { operation: 'smooth', parameters },
        label: `Smooth ${node.name}`,
        signal: context.signal,
      });
      return { node: result, after: read.after };
    } finally {
      releaseMesh(mesh);
    }
  });
}
