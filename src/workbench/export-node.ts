import * as mat4 from '../geometry/mat4.ts';
import { MESH_FORMATS, type MeshFormat } from '../ops/export-mesh.ts';
import { runInWorker } from '../ops/worker/pool.ts';
import type { NodeId, SceneNode } from '../scene/document.ts';
import { nodeById } from '../scene/edits.ts';
import { currentScene } from '../scene/scene-store.ts';
import { worldFromModel } from '../scene/transform.ts';
import { assetModel } from './assets.ts';
import { naming, runJob } from './jobs.ts';

export type ExportFormat = MeshFormat;

export interface ExportOptions {
  /** Writes the coordinates of the node's own file, rather than where it stands in the scene. */
  readonly keepCoordinates?: boolean;
  /** For STL and 3MF, unless coordinates are kept: how long one unit of the scene is when printed. By default 1. */
  readonly millimetresPerUnit?: number;
}

export const MILLIMETRES_PER_UNIT = { min: 1e-9, max: 1e9 } as const;

export const isPrintFormat = (format: ExportFormat): boolean => format === 'stl' || format === '3mf';

/** To millimetres, with the scene's up, +Y, along +Z. It undoes the turn that an STL or a 3MF gets when it opens. */
export function printFromModel(node: SceneNode, scale = 1): mat4.Mat4 {
  const printFromWorld = mat4.fromColumns([scale, 0, 0], [0, 0, scale], [0, -scale, 0], [0, 0, 0]);
  const product = mat4.multiply(printFromWorld, worldFromModel(node));
  // A quaternion's quarter turn is a rounding away from exact, and that would lift a flat base off zero.
  const noise = (at: number): number => 1e-14 * Math.hypot(...mat4.column(product, at >> 2));
  return product.map((value, at) => (at < 12 && Math.abs(value) < noise(at) ? 0 : value));
}

/** The unit that a node's file declares. A result is in the coordinates of its source, and so in its unit. */
async function declaredUnit(node: SceneNode): Promise<number | undefined> {
  const lineage = new Set([node]);
  for (const { asset, recipe } of lineage) {
    const { millimetresPerUnit } = await assetModel(asset);
    if (millimetresPerUnit) return millimetresPerUnit;
    const source = currentScene().nodes.find(({ id }) => id === recipe?.source);
    if (source) lineage.add(source);
  }
  return undefined;
}

/** A node as a file, with as much of its look as the format holds; see `docs/formats.md`. */
export async function exportNode(
  id: NodeId,
  format: ExportFormat,
  { keepCoordinates, millimetresPerUnit = 1 }: ExportOptions = {},
): Promise<File> {
  const node = nodeById(currentScene(), id);
  if (!MESH_FORMATS.includes(format)) throw new Error(`The format must be one of ${MESH_FORMATS.join(', ')}.`);
  const { min, max } = MILLIMETRES_PER_UNIT;
  if (!(millimetresPerUnit >= min && millimetresPerUnit <= max))
    throw new RangeError(`millimetresPerUnit must be a number from ${min} to ${max}, not ${millimetresPerUnit}`);
  return runJob(`Exporting ${node.name}`, async (context) => {
    const model = { ...(await assetModel(node.asset, context)), splats: [] };
    if (!model.primitives.some(({ kind }) => kind === 'triangles'))
      throw new Error(`${node.name}: it has no triangles to export.`);
    const options = keepCoordinates
      ? { millimetresPerUnit: format === '3mf' ? await declaredUnit(node) : undefined }
      : { transform: isPrintFormat(format) ? printFromModel(node, millimetresPerUnit) : worldFromModel(node) };
    const quads = node.recipe?.parameters.quads === true;
    const blob = await runInWorker('export', [model, format, { ...options, quads }], context).catch(
      (error: unknown) => {
        throw naming(node.name, error);
      },
    );
    const stem = node.name.replace(/\.(glb|gltf|obj|ply|stl|3mf)(?=$| \()/i, '');
    return new File([blob], `${stem}.${format}`, { type: blob.type });
  });
}
