import { HandleGroup } from '../../engine/gpu/handle-group.ts';
import * as bounds from '../../geometry/maths/bounds.ts';
import * as mat4 from '../../geometry/maths/mat4.ts';
import { millilitresOf } from '../../geometry/maths/units.ts';
import { completeRemeshRequest, type PrintedSize, type RemeshRequest } from '../../geometry/meshes/remesh-request.ts';
import { joinModels } from '../../geometry/models/join-models.ts';
import { framingBounds, hasTriangles, movedModel, type Model } from '../../geometry/models/model.ts';
import type { JobContext } from '../../geometry/work/control.ts';
import type { ModelInfo } from '../../ops/info.ts';
import { estimateRemesh, measureSurface, type RemeshEstimate, type SurfaceSize } from '../../ops/remesh/estimate.ts';
import type { Engine } from '../../runtime/engine.ts';
import type { NodeId, SceneNode } from '../../scene/document.ts';
import { nodeById } from '../../scene/edits.ts';
import { stemOf } from '../../scene/title.ts';
import { worldFromModel } from '../../scene/transform.ts';
import { addDerived } from '../derive.ts';
import { nodeModel, scopeIn, type Scope } from '../node-model.ts';
import type { Workbench } from '../workbench.ts';
import { onAnyDevice } from './any-device.ts';
import { mergedSourceOf, sizeOf, stanceOf } from './remesh-source.ts';

export interface RemeshOptions extends Partial<RemeshRequest>, Scope {
  readonly signal?: AbortSignal;
}

/** Lengths are in the units of the source's file. `docs/reference/remesh.md` defines the errors. */
export interface RemeshReport {
  /** The id of the result. */
  readonly node: NodeId;
  readonly before: ModelInfo;
  readonly after: ModelInfo;
  readonly maxError: number;
  readonly meanError: number;
  readonly voxelSize: number;
  /** How many got a cap. */
  readonly holes: number;
  /** How many holes let a hollow result drain. */
  readonly drains: number;
  /** How many pieces were dropped. */
  readonly dropped: number;
  /** How many separate pieces the result is in. Cavities are not counted. */
  readonly pieces: number;
  /** How many struts join pieces that were loose. */
  readonly struts: number;
  /** The share of a solid's surface, from 0 to 1, that was thickened as a sheet or a wire. */
  readonly thickened: number;
  /** How long a unit of the source's file is in print. */
  readonly millimetresPerUnit: number;
  /** The volume of the print. */
  readonly millilitres: number;
  readonly seconds: number;
  readonly warnings: readonly string[];
}

const OPERATION = 'remesh';

/** The settings that made a node, if it is a result of remeshing. A link may hold anything, so they are checked. */
export function remeshSettingsOf({ recipe }: SceneNode): RemeshRequest | undefined {
  try {
    return recipe?.operation === OPERATION ? completeRemeshRequest(recipe.parameters) : undefined;
  } catch {
    return undefined;
  }
}

function nodesOf(workbench: Workbench, ids: NodeId | readonly NodeId[]): SceneNode[] {
  const nodes = [...new Set([ids].flat())].map((id) => nodeById(workbench.scene, id));
  if (nodes.length === 0) throw new RangeError('Name at least one object to remesh.');
  return nodes;
}

/** The nodes' models as they stand in the scene, in the coordinates of the first one's file. */
export async function modelOfNodes(
  workbench: Workbench,
  [first, ...others]: readonly SceneNode[],
  context?: JobContext,
  scope?: Scope,
): Promise<Model> {
  if (scope?.parts && others.length > 0) throw new RangeError('parts needs a single object.');
  const models = [await nodeModel(workbench, first, context, scope)];
  for (const node of others) {
    const firstFromModel = mat4.multiply(mat4.invert(worldFromModel(first)), worldFromModel(node));
    models.push(movedModel(await nodeModel(workbench, node, context, scope), firstFromModel));
  }
  return others.length > 0 ? joinModels(models) : models[0];
}

export interface SourceSize {
  /** In the units of the first one's file. */
  readonly size: PrintedSize;
  /** Unless a size is asked for. */
  readonly millimetresPerUnit: number;
  /** Of their triangles, if they have any. */
  readonly surface?: SurfaceSize;
}

export async function measureSources(
  workbench: Workbench,
  nodes: readonly SceneNode[],
  scope?: Scope,
): Promise<SourceSize> {
  const { up, millimetresPerUnit } = stanceOf(workbench, nodes[0]);
  const own = await nodeModel(workbench, nodes[0], undefined, scope);
  if (!hasTriangles(own)) {
    const box = framingBounds(own);
    return { millimetresPerUnit, size: sizeOf({ positions: Float32Array.from(bounds.corners(box).flat()) }, box, up) };
  }
  const { mesh, box } = mergedSourceOf(workbench, await modelOfNodes(workbench, nodes, undefined, scope));
  return { millimetresPerUnit, size: sizeOf(mesh, box, up), surface: measureSurface(mesh) };
}

/** What `remeshNode` would make and need, without running it. */
export async function estimateRemeshOf(
  workbench: Workbench,
  ids: NodeId | readonly NodeId[],
  { parts, posed, ...settings }: Partial<RemeshRequest> & Scope = {},
): Promise<RemeshEstimate> {
  const nodes = nodesOf(workbench, ids);
  const { surface, millimetresPerUnit } = await measureSources(workbench, nodes, { parts, posed });
  if (!surface) throw new Error(`${nodes[0].name}: it has no triangles to estimate from`);
  return estimateRemesh(surface, completeRemeshRequest(settings), millimetresPerUnit);
}

/** A preview of some parts would hide the rest of their object, so it only stands in for an earlier result. */
export const previewedInPlaceOf = (nodes: readonly SceneNode[], { parts }: Scope, result?: NodeId): NodeId[] => [
  ...(result ? [result] : []),
  ...(parts ? [] : nodes.map(({ id }) => id)),
];

interface Run {
  readonly nodes: readonly SceneNode[];
  readonly request: RemeshRequest;
  readonly scope: Scope;
  readonly replaces: NodeId | undefined;
}

async function rebuild(
  workbench: Workbench,
  engine: Engine,
  { nodes, request, scope, replaces }: Run,
  context: JobContext,
): Promise<RemeshReport> {
  const startMs = performance.now();
  const [node, ...others] = nodes;
  const model = await modelOfNodes(workbench, nodes, { ...context, onProgress() {} }, scope);
  if (!hasTriangles(model) && model.splats.length > 0 && others.length > 0)
    throw new Error('splats are remeshed one object at a time');
  const [remake, { SolidPreview }] = await Promise.all([
    hasTriangles(model)
      ? import('./remake-triangles.ts').then(({ remakeTriangles }) => remakeTriangles)
      : import('./reconstruct.ts').then(({ reconstructModel }) => reconstructModel),
    import('./solid-preview.ts'),
  ]);
  const [stance, held] = [stanceOf(workbench, node), new HandleGroup()];
  // Without a graphics card, one more frame would delay the result by more than it showed it sooner.
  const inPlaceOf = previewedInPlaceOf(nodes, scope, replaces);
  const preview = engine.gpu.adapter.software ? undefined : new SolidPreview(engine, inPlaceOf);
  try {
    const order = { workbench, engine, model, request, stance, preview, held };
    const { glb, model: result, ...figures } = await remake(order, context);
    const seconds = (performance.now() - startMs) / 1000;

    const { faces, size } = request;
    const { triangles, bounds: box, mesh } = figures.after;
    const warnings = [...figures.warnings];
    if (faces !== undefined && triangles > faces)
      warnings.push(`stopped at ${triangles} triangles, since fewer would break the solid`);
    const millimetresPerUnit = size === undefined ? stance.millimetresPerUnit : size / bounds.longestSide(box);
    const millilitres = millilitresOf(mesh!.volume, millimetresPerUnit);
    const id = await addDerived(workbench, {
      source: node.id,
      replaces,
      name: `${nameOfNodes([{ ...node, name: stemOf(node.name) }, ...others])} (remeshed)`,
      file: { path: 'remeshed.glb', blob: glb },
      model: result,
      recipe: {
        operation: OPERATION,
        parameters: { ...request },
        ...scope,
        ...(others.length > 0 && { others: others.map(({ id }) => id) }),
      },
      label: `Remesh ${nameOfNodes(nodes)}`,
      signal: context.signal,
    });
    return { node: id, ...figures, millimetresPerUnit, millilitres, seconds, warnings };
  } finally {
    preview?.end();
    held.release();
  }
}

export const nameOfNodes = ([{ name }, ...others]: readonly SceneNode[]): string =>
  others.length > 0 ? `${name} and ${others.length} more` : name;

/**
 * Adds a remeshed copy of one node or several in the first one's place and hides them, or only `parts`, as one undo
 * step. With `replaces`, the copy takes the place of that earlier result instead. A failure names the node, and leaves the scene
 * as it was.
 */
export async function remeshNode(
  workbench: Workbench,
  ids: NodeId | readonly NodeId[],
  { signal, parts, posed, ...given }: RemeshOptions = {},
  replaces?: NodeId,
): Promise<RemeshReport> {
  const nodes = nodesOf(workbench, ids);
  const request = completeRemeshRequest(given);
  const subject = nameOfNodes(nodes);
  return workbench.jobs.run(
    `Remeshing ${subject}`,
    (context) =>
      onAnyDevice(workbench, context.signal, (engine) =>
        rebuild(workbench, engine, { nodes, request, scope: scopeIn({ parts, posed }), replaces }, context),
      ),
    { signal, subject },
  );
}
