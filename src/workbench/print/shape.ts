/** Plane cuts and booleans. Their results stand where the source stood, which is hidden, as one undo step. */
import type { Bounds } from '../../geometry/maths/bounds.ts';
import * as mat4 from '../../geometry/maths/mat4.ts';
import * as quat from '../../geometry/maths/quat.ts';
import { millilitresOf } from '../../geometry/maths/units.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';
import type { Vec3 } from '../../geometry/maths/vec3.ts';
import { BOOLEANS, type BooleanOperation } from '../../geometry/meshes/repair-request.ts';
import { hasTriangles, type Model } from '../../geometry/models/model.ts';
import { placedBounds } from '../../geometry/models/placed-bounds.ts';
import type { JobContext } from '../../geometry/work/control.ts';
import type { ShapeInput } from '../../ops/repair/gltf/shape.ts';
import type { ShapeTask } from '../../ops/repair/tasks.ts';
import { runInWorker } from '../../ops/worker/pool.ts';
import type { NodeId, SceneNode } from '../../scene/document.ts';
import { nodeById } from '../../scene/edits.ts';
import { checked } from '../../scene/parse.ts';
import { MILLIMETRES_IN } from '../../scene/schema/unit.ts';
import { vec3 as pointSchema } from '../../scene/schema/values.ts';
import { resultName, stemOf } from '../../scene/title.ts';
import { worldFromModel } from '../../scene/transform.ts';
import { addAllDerived } from '../derive.ts';
import { assetFiles, nodeMeshes, scopeIn, showingOf } from '../node-model.ts';
import { resultFromSource } from '../repair/sources.ts';
import type { Workbench } from '../workbench.ts';
import { printScaleOf, type PrintOptions } from './scale.ts';

export interface CutOptions extends PrintOptions {
  /** Of the plane, in the world. By default it points up. */
  readonly normal?: Vec3;
  /** Millimetres along the normal, from the object's hindmost point. By default the plane passes through its middle. */
  readonly at?: number;
  /** In place of `at`: a point of the world that the plane passes through. */
  readonly point?: Vec3;
}

export interface ShapeReport {
  readonly node: NodeId;
  readonly triangles: number;
  readonly millilitres: number;
}

const DONE = { unite: 'united', subtract: 'subtracted', intersect: 'intersected' };
const DOING = { unite: 'Uniting', subtract: 'Subtracting from', intersect: 'Intersecting' };
const LABELS = { unite: 'Unite', subtract: 'Subtract from', intersect: 'Intersect' };

async function solidModel(workbench: Workbench, node: SceneNode, options: PrintOptions): Promise<Model> {
  const model = await nodeMeshes(workbench, node, undefined, options);
  if (!hasTriangles(model)) throw new Error(`${node.name}: it has no triangles; remesh it first`);
  if (mat4.determinant(worldFromModel(node)) === 0) throw new Error(`${node.name}: it is scaled to nothing`);
  return model;
}

async function inputOf(workbench: Workbench, node: SceneNode, options: PrintOptions): Promise<ShapeInput> {
  await solidModel(workbench, node, options);
  const [model, asset] = [
    await workbench.runtime.models.read(node.asset),
    assetFiles(workbench, node.asset, node.name),
  ];
  return { name: node.name, asset, model: { ...model, splats: [] }, ...showingOf(workbench, node, model, options) };
}

interface Order extends ShapeTask {
  readonly nodes: readonly SceneNode[];
  readonly names: readonly string[];
  readonly label: string;
}

async function shape(
  workbench: Workbench,
  { nodes, inputs, work, names, label }: Order,
  options: PrintOptions,
  context: JobContext,
): Promise<ShapeReport[]> {
  const [[first, ...others], scale] = [nodes, printScaleOf(workbench, nodes[0], options)];
  const files = await runInWorker('shape', { inputs, work }, context);
  // A result is smaller or larger than its source, so its scale is recorded and not guessed again from its size.
  const millimetresPerUnit = scale * mat4.meanScale(worldFromModel(first));
  const isPlain = scale === MILLIMETRES_IN[workbench.scene.unit ?? 'mm'];
  const recipe = {
    operation: typeof work === 'string' ? work : 'cut',
    parameters: isPlain ? {} : ({ millimetresPerUnit } as Record<string, number>),
    ...(others.length > 0 && { others: others.map(({ id }) => id) }),
    ...scopeIn(options),
  };
  const ids = await addAllDerived(
    workbench,
    { source: first.id, recipe, label, signal: context.signal },
    files.map(({ glb }, index) => ({
      name: names[index],
      file: { path: `${recipe.operation}.glb`, blob: glb },
      edits: { clip: first.clip },
    })),
  );
  for (const warning of files.at(-1)!.warnings) workbench.jobs.alert(`${first.name}: ${warning}`, 'warning');
  for (const [index, { intersectingFaces }] of files.entries())
    if (intersectingFaces > 0)
      workbench.jobs.alert(`${names[index]}: it is closed, but ${intersectingFaces} of its faces cross.`, 'warning');
  return files.map(({ triangles, volume }, index) => ({
    node: ids[index],
    triangles,
    millilitres: millilitresOf(volume, millimetresPerUnit),
  }));
}

/** A node's box in the world, turned so that a unit vector points along +Y. */
export function boundsAlong(node: SceneNode, model: Model, normal: Vec3): Bounds {
  const turn = mat4.compose([0, 0, 0], quat.between(normal, [0, 1, 0]), [1, 1, 1]);
  return placedBounds(model, mat4.multiply(turn, worldFromModel(node)), 'triangles');
}

/** Gives the half behind the plane, and then the one that the normal points to. */
export async function cutNode(workbench: Workbench, id: NodeId, options: CutOptions = {}): Promise<ShapeReport[]> {
  const [node, { at, signal }] = [nodeById(workbench.scene, id), options];
  const normal = vec3.normalize(checked(pointSchema, options.normal ?? [0, 1, 0], 'Cannot cut along that normal'));
  const point = options.point && checked(pointSchema, options.point, 'Cannot cut through that point');
  if (vec3.length(normal) === 0) throw new RangeError('The normal must not be zero.');
  if (at !== undefined && (point || !Number.isFinite(at)))
    throw new RangeError('at must be a number of millimetres, and cannot be given with point.');
  const scale = printScaleOf(workbench, node, options);
  const cut = async (context: JobContext): Promise<ShapeReport[]> => {
    const model = await solidModel(workbench, node, options);
    const { min, max } = boundsAlong(node, model, normal);
    const level = point ? vec3.dot(point, normal) : at === undefined ? (min[1] + max[1]) / 2 : min[1] + at / scale;
    const matrix = worldFromModel(node);
    const [x, y, z, shift] = [0, 1, 2, 3].map((index) => vec3.dot(mat4.column(matrix, index), normal));
    const work = { normal: vec3.normalize([x, y, z]), offset: (level - shift) / Math.hypot(x, y, z) };
    const names = ['half 1', 'half 2'].map((half) => `${stemOf(node.name)} (${half})`);
    const order = {
      nodes: [node],
      inputs: [await inputOf(workbench, node, options)],
      work,
      names,
      label: `Cut ${node.name}`,
    };
    return shape(workbench, order, options, context);
  };
  return workbench.jobs.run(`Cutting ${node.name}`, cut, { signal, subject: node.name });
}

/** The others are applied to the first, where they stand in the scene. `parts` are those of the first. */
export async function combineNodes(
  workbench: Workbench,
  operation: BooleanOperation,
  ids: readonly NodeId[],
  options: PrintOptions = {},
): Promise<ShapeReport> {
  if (!BOOLEANS.includes(operation)) throw new RangeError(`The operation must be one of ${BOOLEANS.join(', ')}.`);
  if (!Array.isArray(ids) || new Set(ids).size !== ids.length || ids.length < (operation === 'unite' ? 1 : 2))
    throw new RangeError('Give a list of at least two different objects, or of one whose parts are to be united.');
  const nodes = ids.map((id: NodeId) => nodeById(workbench.scene, id));
  const [{ name }] = nodes;
  const combine = async (context: JobContext): Promise<ShapeReport> => {
    const inputs = await Promise.all(
      nodes.map(async (node, index) => {
        if (index === 0) return inputOf(workbench, node, options);
        return {
          ...(await inputOf(workbench, node, { posed: options.posed })),
          transform: resultFromSource(nodes, index),
        };
      }),
    );
    const names = [resultName(name, DONE[operation])];
    const order = { nodes, inputs, work: operation, names, label: `${LABELS[operation]} ${name}` };
    return (await shape(workbench, order, options, context))[0];
  };
  return workbench.jobs.run(`${DOING[operation]} ${name}`, combine, { signal: options.signal });
}
