import { basename } from 'node:path';
import { LEVELS_ENTRY } from '../../formats/sog/write-levels.ts';
import { EXPORT_FORMATS } from '../../ops/export-formats.ts';
import { defineCommand } from '../command.ts';
import { UsageError } from '../errors.ts';
import { EACH_OPTION, readEach, runBatch } from '../flow/each.ts';
import { Flow } from '../flow/flow.ts';
import { findInputs } from '../inputs.ts';
import { writeLevelsAt } from '../levels-output.ts';
import { checkEarlierSideFiles, withModelOutput } from '../model-output.ts';
import { QUEUE_OPTIONS, readQueuePlace } from '../options/queue.ts';
import { checkOutput, formatOfOutput, outputOption } from '../outputs.ts';
import { CONVERT_OPTIONS, step } from '../steps/convert.ts';
import { step as levelsStep } from '../steps/levels.ts';
import { checkedOptions } from '../steps/step.ts';

const OUTPUT = outputOption(EXPORT_FORMATS);

export const command = defineCommand({
  summary: 'Write files as one file of another format, in their own coordinates.',
  usage: 'FILE... -o OUT',
  example: 'tessera convert garden.ply -o garden.sog',
  files: 'several',
  options: {
    output: { ...OUTPUT, help: `${OUTPUT.help}; or FOLDER/${LEVELS_ENTRY} for streamed SOG, which needs a GPU` },
    ...CONVERT_OPTIONS,
    ...levelsStep.options,
    each: EACH_OPTION,
    ...QUEUE_OPTIONS,
  },

  async run(args) {
    const [path, extension, place] = [args.required('output'), readEach(args, EXPORT_FORMATS), readQueuePlace(args)];
    const isStreamed = !extension && basename(path) === LEVELS_ENTRY;
    const misplaced = (isStreamed ? (['geometry', 'webp'] as const) : (['levels', 'steps'] as const)).find((name) =>
      args.has(name),
    );
    if (misplaced)
      throw new UsageError(
        `--${misplaced} needs an output ${isStreamed ? 'that ends in .glb or .gltf' : `named ${LEVELS_ENTRY}`}`,
      );
    if (isStreamed) {
      const { options } = checkedOptions(levelsStep, args);
      const inputs = await findInputs(args.files);
      return writeLevelsAt(path, inputs, (put) =>
        Flow.run(path, place, (flow) => flow.last({ step: levelsStep, options, inputs, attached: {} }, put)),
      );
    }

    if (!extension) formatOfOutput(path, EXPORT_FORMATS);
    const { options, settings } = checkedOptions(step, args, { name: extension ? `any.${extension}` : basename(path) });
    if (extension) return runBatch({ files: args.files, folder: path, extension, place, step, options });
    await checkOutput(path, EXPORT_FORMATS);
    const earlier = settings.hasMtl ? await checkEarlierSideFiles(path) : [];
    const task = { step, options, inputs: await findInputs(args.files), attached: {} };
    await Flow.run(path, place, (flow) => withModelOutput(path, (put) => flow.last(task, put), earlier));
  },
});
