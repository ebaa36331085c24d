import { baseName } from '../../formats/source.ts';
import * as mat4 from '../../geometry/maths/mat4.ts';
import type { JobContext } from '../../geometry/work/control.ts';
import type { SourceFile } from '../../geometry/work/source-file.ts';
import type { PlacedSource } from '../../ops/levels/survey-scene.ts';
import { groupInWorker } from '../../ops/open-in-worker.ts';
import { withName } from '../../runtime/jobs.ts';
import type { NodeId, SceneNode } from '../../scene/document.ts';
import { nodeById } from '../../scene/edits.ts';
import { stemOf } from '../../scene/title.ts';
import { worldFromModel } from '../../scene/transform.ts';
import { zipFiles } from '../documents/project.ts';
import { refuseWhileFitting } from '../fit/store.ts';
import { showingOf, splatSourceOf, type Scope } from '../node-model.ts';
import { checkLevelSettings, writeLevels, type LevelSettings } from '../splats/write-levels.ts';
import type { Workbench } from '../workbench.ts';

/** Files that are read piece by piece and never join the scene, so that they may be of any size. */
export interface LevelsInput {
  readonly files: readonly SourceFile[];
  /** From their own coordinates: 16 numbers, by columns. */
  readonly transform?: readonly number[];
}

export interface LevelsOptions extends LevelSettings, Pick<Scope, 'parts'> {
  /** Writes the coordinates of an object's own file, rather than where it stands in the scene. */
  readonly keepCoordinates?: boolean;
  /** Takes each file as it is done, with `lod-meta.json` last. The files are then not kept in memory. */
  readonly onFile?: (file: SourceFile) => Promise<void> | void;
  readonly onProgress?: (share: number) => void;
}

export interface ExportedLevels {
  /** How many splats each level has, from the finest. */
  readonly counts: readonly number[];
  /** Empty if `onFile` has taken them. */
  readonly files: readonly SourceFile[];
  readonly warnings: readonly string[];
}

async function ofNode(
  workbench: Workbench,
  node: SceneNode,
  options: LevelsOptions,
  context: JobContext,
): Promise<PlacedSource> {
  const hasParts = node.parts ?? options.parts;
  const showing =
    hasParts && showingOf(workbench, node, await workbench.runtime.models.outline(node.asset, context), options);
  const transform = options.keepCoordinates ? mat4.IDENTITY : worldFromModel(node);
  return { source: { ...(await splatSourceOf(workbench, node, context)), showing }, transform };
}

async function ofInput(
  { files, transform = mat4.IDENTITY }: LevelsInput,
  signal: AbortSignal,
): Promise<PlacedSource[]> {
  if (transform.length !== 16 || !transform.every(Number.isFinite))
    throw new RangeError('transform must be 16 numbers');
  const { assets, refused } = await groupInWorker(files, {}, signal);
  if (assets.length === 0) throw refused[0] ?? new Error('it holds no model');
  return assets.map((asset) => ({ source: { assets: [asset] }, transform }));
}

/** Objects, or files, as one streamed SOG. */
export async function exportLevels(
  workbench: Workbench,
  given: NodeId | readonly NodeId[] | readonly LevelsInput[],
  options: LevelsOptions = {},
): Promise<ExportedLevels> {
  checkLevelSettings(options);
  const all = [given].flat();
  const nodes = all.filter((each) => typeof each === 'string').map((id) => nodeById(workbench.scene, id));
  const inputs = all.filter((each) => typeof each !== 'string');
  if (nodes.length > 0 === inputs.length > 0) throw new RangeError('Give either objects or files.');
  if (options.parts && nodes.length !== 1) throw new RangeError('parts needs a single object.');
  nodes.forEach((node) => refuseWhileFitting(workbench, node));
  const title = all.length > 1 ? `${all.length} objects` : (nodes[0]?.name ?? baseName(inputs[0].files[0]?.path ?? ''));
  return workbench.jobs.run(`Building levels of ${title}`, async ({ signal, onProgress }) => {
    const [files, warnings]: [SourceFile[], string[]] = [[], []];
    const engine = await workbench.runtime.engine();
    const sources: PlacedSource[] = [];
    for (const node of nodes) sources.push(await ofNode(workbench, node, options, { signal, onProgress() {} }));
    for (const input of inputs) sources.push(...(await ofInput(input, signal)));
    const { shares, steps, maxShDegree, keepCoordinates, onFile = (file) => void files.push(file) } = options;
    const axes = nodes.length > 0 && !keepCoordinates ? 'upright' : 'file';
    const writing = writeLevels(
      engine.gpu,
      sources,
      { shares, steps, maxShDegree, axes, put: onFile, warn: (message) => warnings.push(message) },
      { signal, onProgress: (share) => [onProgress, options.onProgress].forEach((report) => report?.(share)) },
    );
    const counts = await writing.catch((error: unknown) => {
      throw inputs.length > 0 ? error : withName(title, error);
    });
    if (nodes.some(({ splatEdits }) => splatEdits?.hidden)) warnings.push('Hidden splats were left out.');
    for (const warning of warnings) workbench.jobs.alert(`${title}: ${warning}`, 'warning');
    return { counts, files, warnings };
  });
}

/** The same for some objects, as a zip of one folder. */
export async function zipLevels(workbench: Workbench, ids: readonly NodeId[], options: LevelsOptions): Promise<File> {
  const name = ids.length === 1 ? stemOf(nodeById(workbench.scene, ids[0]).name) : 'Scene';
  const { files } = await exportLevels(workbench, ids, options);
  return new File(
    [await workbench.jobs.run('Zipping the levels', (context) => zipFiles(files, context))],
    `${name}-streamed.zip`,
  );
}
