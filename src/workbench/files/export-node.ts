import pLimit from 'p-limit';
import { baseName, type AssetFiles } from '../../formats/source.ts';
import { placedLight, type Light } from '../../geometry/looks/light.ts';
import * as mat4 from '../../geometry/maths/mat4.ts';
import { scaling } from '../../geometry/maths/units.ts';
import { splatSetsOf, type Model } from '../../geometry/models/model.ts';
import type { ShDegree } from '../../geometry/splats/splats.ts';
import type { JobContext } from '../../geometry/work/control.ts';
import { takeTurns } from '../../geometry/work/in-spans.ts';
import { EXPORT_FORMATS, type ExportFormat } from '../../ops/export-formats.ts';
import type { Exported, ObjectToExport } from '../../ops/export-task.ts';
import { exportUnits } from '../../ops/export-units.ts';
import type { GltfOptions } from '../../ops/gltf-export/export-gltf.ts';
import { runInWorker } from '../../ops/worker/pool.ts';
import { addedLights } from '../../runtime/draw-list.ts';
import { splitJob, withName } from '../../runtime/jobs.ts';
import { visibleNodes } from '../../runtime/node-bounds.ts';
import type { NodeId, SceneNode } from '../../scene/document.ts';
import { nodeById } from '../../scene/edits.ts';
import { MILLIMETRES_IN } from '../../scene/schema/unit.ts';
import { stemOf } from '../../scene/title.ts';
import { worldFromModel } from '../../scene/transform.ts';
import { refuseWhileFitting } from '../fit/store.ts';
import { assetFiles, loadedNodeModel, showingOf, splatSourceOf, type Scope } from '../node-model.ts';
import { stanceOf } from '../repair/remesh-source.ts';
import { sizedUnit } from '../repair/sized-unit.ts';
import type { Workbench } from '../workbench.ts';

/** An object has the pose on screen, unless the format is glTF, which holds its animation instead. `posed` decides otherwise. */
export interface ExportOptions extends Scope {
  /** Writes the coordinates of the node's own file, rather than where it stands in the scene. A declared unit keeps its real size. */
  readonly keepCoordinates?: boolean;
  /** For STL and 3MF, unless coordinates are kept: how long one unit of the scene is when printed. By default what gives a remeshed result its size, or else the scene's unit, or 1. */
  readonly millimetresPerUnit?: number;
  /** For splats: leaves out the higher degrees of spherical harmonics. */
  readonly maxShDegree?: ShDegree;
  /** For glTF: reduces larger textures to this many pixels a side, and writes the opaque ones as JPEG. */
  readonly maxTextureSide?: number;
  /** For OBJ: gives a zip of the OBJ, its MTL and its textures, in place of one OBJ with vertex colours. */
  readonly materials?: boolean;
  /** For glTF: writes textures as WebP. */
  readonly webp?: boolean;
  /** For glTF: compresses the triangles by Draco. False undoes a glTF's own compression, which is otherwise kept. */
  readonly draco?: boolean;
  /** For glTF: the same, by meshopt. */
  readonly meshopt?: boolean;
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
async function declaredUnit(workbench: Workbench, node: SceneNode): Promise<number | undefined> {
  const lineage = new Set([node]);
  for (const each of lineage) {
    const { asset, recipe } = each;
    const millimetresPerUnit =
      sizedUnit(workbench, each) ?? (await workbench.runtime.models.outline(asset)).millimetresPerUnit;
    if (millimetresPerUnit) return millimetresPerUnit;
    const source = workbench.scene.nodes.find(({ id }) => id === recipe?.source);
    if (source) lineage.add(source);
  }
  return undefined;
}

/** glTF counts in metres. A scene without a unit is written as it is. */
function fileFromWorld(workbench: Workbench, format: ExportFormat): mat4.Mat4 {
  const { unit } = workbench.scene;
  return scaling(unit && (format === 'glb' || format === 'gltf') ? MILLIMETRES_IN[unit] / MILLIMETRES_IN.m : 1);
}

/** How long a unit of the scene is in a print of these nodes, unless another length is chosen. */
export function usualPrintScale(workbench: Workbench, nodes: readonly SceneNode[]): number {
  const inScene = MILLIMETRES_IN[workbench.scene.unit ?? 'mm'];
  const [first, ...others] = nodes.map(
    (node) => (inScene * (sizedUnit(workbench, node) ?? 0)) / stanceOf(workbench, node).millimetresPerUnit,
  );
  // The halves of a cut agree on their scale.
  return first && others.every((other) => Math.abs(other / first - 1) < 1e-9) ? first : inScene;
}

function transformOf(workbench: Workbench, node: SceneNode, format: ExportFormat, options: ExportOptions): mat4.Mat4 {
  if (isPrintFormat(format)) return printFromModel(node, options.millimetresPerUnit);
  return mat4.multiply(fileFromWorld(workbench, format), worldFromModel(node));
}

export const holdsAnimation = (format: ExportFormat): boolean => format === 'glb' || format === 'gltf';

const scopeOf = (format: ExportFormat, { parts, posed = !holdsAnimation(format) }: Scope): Scope => ({ parts, posed });

/** What is shown of those nodes that are loaded, at rest. Each has its file's rig, to tell that it is animated. */
export const modelsToExport = (workbench: Workbench, nodes: readonly SceneNode[], { parts }: Scope): Model[] =>
  nodes.flatMap((node) => {
    const shown = loadedNodeModel(workbench, node, { parts, posed: false });
    return shown ? { ...shown, rig: workbench.runtime.models.loaded(node.asset)!.rig } : [];
  });

async function describeObject(
  workbench: Workbench,
  node: SceneNode,
  asset: AssetFiles,
  transform: mat4.Mat4,
  scope: Scope,
  context: JobContext,
): Promise<ObjectToExport> {
  const model = await workbench.runtime.models.outline(node.asset, context);
  const showing = showingOf(workbench, node, model, scope);
  return {
    name: node.name,
    model: { ...model, splats: [], levels: undefined, rig: showing.moment && model.rig },
    ...showing,
    transform,
    source: {
      asset,
      hasSplatEdits: !!node.splatEdits,
      isRenamed: !!node.recipe || stemOf(node.name) !== stemOf(baseName(asset.entry)),
    },
    splats: splatSetsOf(model).length > 0 ? await splatSourceOf(workbench, node, context) : undefined,
  };
}

function geometryOf({ draco, meshopt }: ExportOptions): GltfOptions['geometry'] {
  if (draco && meshopt) throw new Error('Choose either draco or meshopt.');
  if (draco || meshopt) return draco ? 'draco' : 'meshopt';
  return draco === false || meshopt === false ? 'plain' : undefined;
}

function checkOptions(
  format: ExportFormat,
  { millimetresPerUnit = 1, maxShDegree = 3, maxTextureSide = 1 }: ExportOptions,
): void {
  if (!EXPORT_FORMATS.includes(format)) throw new Error(`The format must be one of ${EXPORT_FORMATS.join(', ')}.`);
  const { min, max } = MILLIMETRES_PER_UNIT;
  if (!(millimetresPerUnit >= min && millimetresPerUnit <= max))
    throw new RangeError(`millimetresPerUnit must be a number from ${min} to ${max}, not ${millimetresPerUnit}`);
  if (![0, 1, 2, 3].includes(maxShDegree)) throw new RangeError(`maxShDegree must be 0, 1, 2 or 3, not ${maxShDegree}`);
  if (!(Number.isInteger(maxTextureSide) && maxTextureSide >= 1))
    throw new RangeError(`maxTextureSide must be a whole number above 0, not ${maxTextureSide}`);
}

function exportAs(
  workbench: Workbench,
  title: string,
  nodes: readonly SceneNode[],
  format: ExportFormat,
  options: ExportOptions,
  lights: readonly Light[] = [],
): Promise<File> {
  checkOptions(format, options);
  if (options.parts && nodes.length > 1) throw new RangeError('parts needs a single object.');
  nodes.forEach((each) => refuseWhileFitting(workbench, each));
  const { keepCoordinates, maxShDegree, maxTextureSide, webp } = options;
  const geometry = geometryOf(options);
  return workbench.jobs.run(`Exporting ${title}`, async (context) => {
    if (nodes.length === 0) throw new Error(`${title}: there is nothing to export`);
    const [loading, writing] = splitJob(context, [0, 1]);
    const objects: ObjectToExport[] = [];
    const printScale = options.millimetresPerUnit ?? usualPrintScale(workbench, nodes);
    // A size has no round unit, so it is written in millimetres, as files of several units are.
    const mixedIn = nodes.some((node) => sizedUnit(workbench, node)) ? [undefined] : [];
    const kept = keepCoordinates
      ? exportUnits([...(await pLimit(1).map(nodes, (node) => declaredUnit(workbench, node))), ...mixedIn], format)
      : undefined;
    const files = new Map(nodes.map(({ asset, name }) => [asset, assetFiles(workbench, asset, name)]));
    for (const [index, node] of nodes.entries()) {
      await takeTurns(context.signal);
      const transform = kept
        ? scaling(kept.scales[index])
        : transformOf(workbench, node, format, { millimetresPerUnit: printScale });
      objects.push(
        await describeObject(workbench, node, files.get(node.asset)!, transform, scopeOf(format, options), loading),
      );
    }
    const settings = {
      millimetresPerUnit: kept?.millimetresPerUnit,
      quads: nodes.every(({ recipe }) => recipe?.parameters.quads === true),
      upright: !keepCoordinates,
      maxShDegree,
      maxTextureSide,
      webp,
      geometry,
      lights: lights.map((light) => placedLight(light, fileFromWorld(workbench, format))),
    };
    const zippedAs = format === 'obj' && options.materials ? stemOf(title) : undefined;
    const task = { objects, format, options: settings, zippedAs };
    const write = async (): Promise<Exported> => {
      const onGpu =
        (format === 'sog' || format === 'spz') &&
        (await (await import('./export-on-gpu.ts')).exportOnGpu(workbench, nodes, task, writing));
      return onGpu || runInWorker('export', task, writing);
    };
    const { blob, warnings } = await write().catch((error: unknown) => {
      throw withName(title, error);
    });
    const name = `${stemOf(title)}.${zippedAs === undefined ? format : 'zip'}`;
    for (const warning of warnings) workbench.jobs.alert(`${name}: ${warning}`, 'warning');
    if (nodes.some(({ splatEdits }) => splatEdits?.hidden))
      workbench.jobs.alert(`${name}: hidden splats were left out.`, 'warning');
    return new File([blob], name, { type: blob.type });
  });
}

/** A file of one part is named after that part too. */
function titleOf(workbench: Workbench, { name, asset }: SceneNode, { parts }: Scope): string {
  const own = parts?.length === 1 && workbench.runtime.models.loaded(asset)?.parts[parts[0]]?.name;
  return own ? `${stemOf(name)} - ${own.replace(/[./\\:]/g, '_').slice(0, 100)}` : name;
}

/** One node or several as a file, with as much of their look as the format holds; see `docs/reference/exporting.md`. */
export async function exportNode(
  workbench: Workbench,
  ids: NodeId | readonly NodeId[],
  format: ExportFormat,
  options: ExportOptions = {},
): Promise<File> {
  const nodes = [ids].flat().map((id) => nodeById(workbench.scene, id));
  return exportAs(
    workbench,
    nodes.length === 1 ? titleOf(workbench, nodes[0], options) : 'Selection',
    nodes,
    format,
    options,
  );
}

/** All that is visible. A glTF also gets the scene's lights. */
export async function exportScene(
  workbench: Workbench,
  format: ExportFormat = 'glb',
  options: ExportOptions = {},
): Promise<File> {
  // The lights in the nodes' own files go with their models.
  const lights = options.keepCoordinates ? [] : addedLights(workbench.scene);
  const nodes = visibleNodes(workbench.runtime);
  return exportAs(workbench, nodes.length === 1 ? nodes[0].name : 'Scene', nodes, format, options, lights);
}
