import { basename } from 'node:path';
import { formatCount } from '../../formats/limits.ts';
import { mergeTriangles } from '../../geometry/meshes/merge-triangles.ts';
import { MESH_FORMATS } from '../../ops/export-formats.ts';
import type { ModelInfo } from '../../ops/info.ts';
import { estimateRemesh, measureSurface } from '../../ops/remesh/estimate.ts';
import { defineCommand } from '../command.ts';
import { EACH_OPTION, readEach, runBatch } from '../flow/each.ts';
import { Flow } from '../flow/flow.ts';
import { findInputs } from '../inputs.ts';
import { withModelOutput } from '../model-output.ts';
import { QUEUE_OPTIONS, readQueuePlace } from '../options/queue.ts';
import { readRemeshSettings, REMESH_OPTIONS } from '../options/remesh.ts';
import { readTime, TIME_OPTION } from '../options/time.ts';
import { checkOutput, formatOfOutput, outputOption } from '../outputs.ts';
import { readSource, remeshFormats, step } from '../steps/remesh.ts';
import { checkedOptions } from '../steps/step.ts';
import { print, printJson, table } from '../terminal.ts';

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
    each: EACH_OPTION,
    ...QUEUE_OPTIONS,
  },

  async run(args) {
    const settings = readRemeshSettings(args);
    if (args.has('estimate')) {
      const { name, model, before } = await readSource(await findInputs(args.files), readTime(args));
      if (before.triangles === 0) throw new Error(`${name}: it has no triangles to estimate from`);
      const estimate = estimateRemesh(measureSurface(mergeTriangles(model).mesh), settings, model.millimetresPerUnit);
      if (args.has('json')) return printJson(estimate);
      const { voxelSize, triangles, bytes } = estimate;
      return print(
        `A voxel is ${short(voxelSize)}; about ${count(triangles)} triangles and ${count(Math.ceil(bytes / 2 ** 20))} MB of GPU memory.`,
      );
    }

    const formats = remeshFormats(settings.quads);
    const [path, extension, place] = [args.required('output'), readEach(args, formats), readQueuePlace(args)];
    if (!extension) formatOfOutput(path, formats);
    const { options } = checkedOptions(step, args, { name: extension ? `any.${extension}` : basename(path) });
    if (extension) {
      return runBatch({
        files: args.files,
        folder: path,
        extension,
        place,
        step,
        options,
        onDone: (results) =>
          args.has('json') && printJson({ results: results.map(({ output, report }) => ({ output, ...report })) }),
      });
    }
    await checkOutput(path, formats);
    const task = { step, options, inputs: await findInputs(args.files), attached: {} };
    const report = await Flow.run(path, place, (flow) => withModelOutput(path, (put) => flow.last(task, put)));
    if (args.has('json')) return printJson(report);
    const { before, after, maxError, meanError, seconds, voxelSize, pieces, thickened, millilitres } = report;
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

const short = (value: number): string => String(Number(value.toPrecision(4)));
const count = (value = 0): string => formatCount(value);

const FIGURES: readonly (readonly [string, (info: ModelInfo) => string])[] = [
  ['Triangles', ({ triangles }) => count(triangles)],
  ['Boundary edges', ({ mesh }) => count(mesh?.boundaryEdges)],
  ['Non-manifold edges', ({ mesh }) => count(mesh?.nonManifoldEdges)],
  ['Components', ({ mesh }) => count(mesh?.components)],
  ['Volume', ({ mesh }) => (mesh?.watertight ? short(mesh.volume) : '-')],
];
