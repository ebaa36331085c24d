import { naming } from '../../formats/format-error.ts';
import { formatCount } from '../../formats/limits.ts';
import { scaling } from '../../geometry/maths/units.ts';
import { FAULT_KINDS, FAULT_NAMES, type FaultKind } from '../../geometry/meshes/faults.ts';
import { HOLE_FILLS } from '../../geometry/meshes/repair-request.ts';
import { shownModel } from '../../geometry/models/shown-model.ts';
import { MESH_FORMATS } from '../../ops/export-formats.ts';
import { describeLosses, lostIn } from '../../ops/export-losses.ts';
import { exportObjects, type ExportObject } from '../../ops/export-objects.ts';
import { exportUnits } from '../../ops/export-units.ts';
import { glbAsset } from '../../ops/gltf-export/gltf-edit.ts';
import { describeModel } from '../../ops/info.ts';
import { openStreams } from '../../ops/open.ts';
import { repairModel, type RepairFigures } from '../../ops/repair/repair-model.ts';
import { runRepairTask } from '../../ops/repair/tasks.ts';
import { parseNumber } from '../arguments.ts';
import { defineCommand } from '../command.ts';
import { concerning } from '../errors.ts';
import { findInputs, onlyAsset, readModel } from '../inputs.ts';
import { checkEarlierSideFiles, putModel, sideFilesOf, withModelOutput } from '../model-output.ts';
import { readTime, TIME_OPTION } from '../options/time.ts';
import { checkOutput, outputOption } from '../outputs.ts';
import { print, printJson, progress, progressShare, table, warn } from '../terminal.ts';

interface Repaired {
  readonly object: Pick<ExportObject, 'model' | 'streams' | 'source'>;
  readonly figures: RepairFigures;
  readonly warnings: readonly string[];
}

function parseFaults(text: string): FaultKind[] | undefined {
  const kinds = text.split(',').map((name) => FAULT_KINDS.find((kind) => kind === name.trim()));
  return kinds.every((kind) => kind !== undefined) ? kinds : undefined;
}

export const command = defineCommand({
  summary: 'Mend cracks, holes, flipped and crossing faces where they are, and keep all other triangles.',
  usage: 'FILE -o OUT',
  example: 'tessera repair bust.obj -o bust.stl --json',
  files: 'one',
  options: {
    output: outputOption(MESH_FORMATS),
    faults: { value: 'KIND,...', help: 'Mend only these, named as in "health --json" (default: all but thinFaces)' },
    fill: { value: 'HOW', help: 'Fill holes: auto (default), smooth or flat. With none, only cracks are welded' },
    gap: { value: 'LENGTH', help: "The widest crack to weld, in the file's units (default: 1/1000 of its size)" },
    thickness: { value: 'LENGTH', help: 'What sheets and thin walls are given (default: 1/200 of its size)' },
    time: TIME_OPTION,
    json: {
      help: 'Print {before, after, kept, changed, filledHoles, watertight, left, seconds} and the other figures',
    },
  },

  async run(args) {
    const request = {
      faults: args.parsed('faults', `a list of ${FAULT_KINDS.join(', ')}`, parseFaults),
      fill: args.choice('fill', HOLE_FILLS),
      gap: args.number('gap', { min: 0, max: 1e20 }),
      thickness: args.parsed('thickness', 'above 0', (text) => parseNumber(text, { min: Number.MIN_VALUE, max: 1e20 })),
    };
    const [time, path] = [readTime(args), args.required('output')];
    const format = await checkOutput(path, MESH_FORMATS);
    const [sideFiles, earlier] = [sideFilesOf(path), await checkEarlierSideFiles(path)];
    const [input] = await findInputs(args.files);
    const asset = onlyAsset(input);
    const read = await readModel(input, asset);
    warn(input.name, ...read.warnings);
    const moment = time === undefined ? undefined : { clip: 0, seconds: time };
    const source = shownModel(read, { moment });

    const started = performance.now();
    const onProgress = (share: number): void => progressShare(`Repairing ${asset.name}`, share);
    const repairAnew = async (): Promise<Repaired> => {
      const { model, figures } = await naming(input.name, () => repairModel(source, request, { onProgress }));
      const warnings = [
        read.rig && 'the repaired copy has no animation.',
        read.splats.length > 0 && 'the splats were left out.',
      ];
      return {
        object: { model: { ...model, splats: [] }, streams: [] },
        figures,
        warnings: warnings.filter((each) => typeof each === 'string'),
      };
    };
    const repairWithinFile = async (): Promise<Repaired> => {
      const task = { name: input.name, asset, model: read, work: request };
      const { glb, figures, warnings } = await runRepairTask(task, onProgress);
      const result = glb ? glbAsset(asset.name, glb) : asset;
      const { model, streams } = await openStreams(result);
      const object = { model: { ...model, provenance: read.provenance }, streams, source: { asset: result } };
      return { object, figures, warnings };
    };
    const isWithinFile = format === 'glb' && read.usualMillimetresPerUnit && !(moment && read.rig);
    const repaired = await (isWithinFile ? repairWithinFile() : repairAnew()).finally(() => progress(''));
    const [{ model }, { figures }, seconds] = [repaired.object, repaired, (performance.now() - started) / 1000];

    const { millimetresPerUnit, scales } = exportUnits([read.millimetresPerUnit], format);
    const object = { ...repaired.object, name: asset.name, transform: scaling(scales[0]) };
    const options = { millimetresPerUnit, sideFiles, warn: (message: string) => warn(path, message) };
    const content = await concerning(path, () => exportObjects([object], format, options));
    await withModelOutput(path, (put) => putModel(put, path, content, sideFiles), earlier);

    const losses = lostIn(format, [model], { withMtl: !!sideFiles });
    if (losses.length > 0) warn(path, describeLosses(losses));
    warn(path, ...repaired.warnings);
    for (const [kind, count] of Object.entries(figures.left))
      warn(path, `${FAULT_NAMES[kind as FaultKind]} left: ${formatCount(count)}.`);
    if (args.has('json'))
      return printJson({ before: describeModel(source), after: describeModel(model), ...figures, seconds });
    const counts = {
      Triangles: figures.triangles,
      'Kept as they were': figures.kept,
      'Changed or removed': figures.changed,
      'Edges welded': figures.weldedEdges,
      'Holes filled': figures.filledHoles,
      'Sheets given a back': figures.backedSheets,
    };
    const rows = Object.entries(counts).map(([name, count]) => [name, formatCount(count)]);
    print(table([...rows, ['Watertight', figures.watertight ? 'Yes' : 'No']]));
  },
});
