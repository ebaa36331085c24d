import { basename } from 'node:path';
import { formatCount } from '../../formats/limits.ts';
import { appearanceFor, type Appearance } from '../../geometry/looks/appearance.ts';
import { inUnitOf, unitRatio } from '../../geometry/maths/units.ts';
import { stillAt } from '../../geometry/animation/posed-model.ts';
import { mergeTriangles } from '../../geometry/meshes/merge-triangles.ts';
import { joinModels } from '../../geometry/models/join-models.ts';
import type { Model } from '../../geometry/models/model.ts';
import { MESH_FORMATS, type MeshFormat } from '../../ops/export-formats.ts';
import { QUAD_FORMATS } from '../../ops/export-mesh.ts';
import { describeModel, type ModelInfo } from '../../ops/info.ts';
import { openAsset } from '../../ops/open.ts';
import { estimateRemesh, measureSurface } from '../../ops/remesh/estimate.ts';
import { exportFromPage } from '../browser/export-from-page.ts';
import { openInPage } from '../browser/open-in-page.ts';
import { withSession } from '../browser/session.ts';
import { defineCommand } from '../command.ts';
import { concerning, UsageError } from '../errors.ts';
import { findInputs, onlyAsset, readModel } from '../inputs.ts';
import { readRemeshSettings, REMESH_OPTIONS, UP_AXES } from '../options/remesh.ts';
import { readTime, TIME_OPTION } from '../options/time.ts';
import { checkOutput, outputOption, writeOutputs } from '../outputs.ts';
import { print, printJson, progress, table, warn } from '../terminal.ts';

/** Bakes no more than the format can hold. */
function appearanceIn(format: MeshFormat, model: Model, asked?: Appearance): Appearance | undefined {
  if (format === 'glb' || asked === 'none') return asked;
  if (asked === 'texture') throw new UsageError('--appearance texture needs a .glb');
  if (format !== 'stl') return appearanceFor(model, asked) === 'texture' ? 'vertex' : asked;
  if (asked) throw new UsageError('--appearance vertex needs a format with colours, and .stl has none');
  return 'none';
}

export const command = defineCommand({
  summary: 'Rebuild meshes, splats or points as one watertight, manifold mesh, in their own coordinates.',
  usage: 'FILE... -o OUT',
  example: 'tessera remesh scan.obj --resolution 512 --faces 200000 -o solid.stl',
  files: 'several',
  options: {
    output: outputOption(MESH_FORMATS),
    ...REMESH_OPTIONS,
    time: TIME_OPTION,
    estimate: { help: 'Only print the voxel size, and about how many triangles and bytes of GPU memory' },
    json: { help: 'Print {before, after, maxError, meanError, seconds, voxelSize, pieces, thickened, millilitres}' },
  },

  async run(args) {
    const settings = readRemeshSettings(args);
    const time = readTime(args);
    const up = args.choice('up', UP_AXES);
    const path = args.has('estimate') ? undefined : args.required('output');
    const format =
      path === undefined ? undefined : await checkOutput(path, settings.quads ? QUAD_FORMATS : MESH_FORMATS);
    const inputs = await findInputs(args.files);
    const models: Model[] = [];
    for (const input of inputs) {
      const read = await readModel(input, onlyAsset(input));
      models.push(time === undefined ? read : stillAt(read, { clip: 0, seconds: time }));
    }
    const name = inputs.map((input) => input.name).join(', ');
    const model = joinModels(models.map((each) => inUnitOf(each, models[0])));
    const before = await concerning(name, () => describeModel(model));
    if (before.triangles + before.splats + before.points === 0)
      throw new Error(`${name}: it has no triangles, splats or points to remesh`);
    if (!path || !format) {
      if (before.triangles === 0) throw new Error(`${name}: it has no triangles to estimate from`);
      const estimate = estimateRemesh(measureSurface(mergeTriangles(model).mesh), settings, model.millimetresPerUnit);
      if (args.has('json')) return printJson(estimate);
      const { voxelSize, triangles, bytes } = estimate;
      return print(
        `A voxel is ${short(voxelSize)}; about ${count(triangles)} triangles and ${count(Math.ceil(bytes / 2 ** 20))} MB of GPU memory.`,
      );
    }

    const appearance = appearanceIn(format, model, settings.appearance);
    const { report, bytes } = await withSession(args.files, async (session) => {
      const ids = await openInPage(session.page, inputs);
      progress(`Remeshing ${name}`);
      const report = await session.page
        .evaluate(
          ({ ids, settings, up, ratios, time }) => {
            window.tessera.setLoop(false);
            window.tessera.setTime(time);
            if (up) window.tessera.setUpAxis(ids[0], up);
            // All stand as the first does, so that the files' coordinates are one space, in its unit.
            const {
              position,
              rotation,
              scale: [x, y, z],
            } = window.tessera.nodes().find(({ id }) => id === ids[0])!;
            for (const [index, ratio] of ratios.entries())
              window.tessera.transform(ids[index], { position, rotation, scale: [ratio * x, ratio * y, ratio * z] });
            return window.tessera.remesh(ids, settings);
          },
          {
            ids,
            settings: { ...settings, appearance },
            up,
            time,
            ratios: models.map((each) => unitRatio(each, models[0])),
          },
        )
        .finally(() => progress(''));
      return { report, bytes: await exportFromPage(session, report.node, format) };
    });

    const content = new Blob([bytes]);
    const after = await describeOutput(path, content);
    await writeOutputs([{ path, content }]);
    warn(name, ...report.warnings);
    const { maxError, meanError, seconds, voxelSize, pieces, thickened, millilitres } = report;
    if (args.has('json'))
      return printJson({ before, after, maxError, meanError, seconds, voxelSize, pieces, thickened, millilitres });
    print(table([['', 'Before', 'After'], ...FIGURES.map(([name, of]) => [name, of(before), of(after)])]));
    print(
      `Error: mean ${short(meanError)}, max ${short(maxError)}; a voxel is ${short(voxelSize)}. ${short(seconds)} s.`,
    );
    if (settings.size) print(`At ${settings.size} mm it holds ${short(millilitres)} ml.`);
    if (thickened >= 0.01) print(`${Math.round(100 * thickened)}% of its surface was thickened as a sheet.`);
    if (pieces > 1)
      print(`It is in ${count(pieces)} loose pieces: --join joins them, and --min-part 1 keeps the largest.`);
  },
});

/** From the very bytes that will be written, since a format's rounding could merge vertices. */
async function describeOutput(path: string, blob: Blob): Promise<ModelInfo> {
  const name = basename(path);
  const info = describeModel(await openAsset({ name, entry: name, files: [{ path: name, blob }] }));
  if (info.mesh?.watertight) return info;
  throw new Error(`${path}: this format cannot hold the result so far from the origin; write .obj, .ply or .glb`);
}

const short = (value: number): string => String(Number(value.toPrecision(4)));
const count = (value = 0): string => formatCount(value);

const FIGURES: readonly (readonly [string, (info: ModelInfo) => string])[] = [
  ['Triangles', ({ triangles }) => count(triangles)],
  ['Boundary edges', ({ mesh }) => count(mesh?.boundaryEdges)],
  ['Non-manifold edges', ({ mesh }) => count(mesh?.nonManifoldEdges)],
  ['Components', ({ mesh }) => count(mesh?.components)],
  ['Volume', ({ mesh }) => (mesh?.watertight ? short(mesh.volume) : '-')],
];
