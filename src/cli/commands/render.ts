import { mergeParts } from '../../formats/png/part.ts';
import { DEFAULT_TRACE_SETTINGS } from '../../geometry/rays/trace-settings.ts';
import { defineCommand } from '../command.ts';
import { UsageError } from '../errors.ts';
import { Flow } from '../flow/flow.ts';
import { findInputs, plainInput } from '../inputs.ts';
import { LOOK_OPTIONS } from '../options/look.ts';
import { defaultJobs, jobsOption, readJobs } from '../options/jobs.ts';
import { PART_OPTIONS, readCosts } from '../options/part.ts';
import { QUEUE_OPTIONS, readQueuePlace } from '../options/queue.ts';
import { cameraFile, viewOf, VIEW_OPTIONS } from '../options/view.ts';
import { checkOutput, withOutputs, writeOutputs } from '../outputs.ts';
import { step as costsStep } from '../steps/costs.ts';
import { PICTURE, step, TILE_COUNTS } from '../steps/render.ts';
import { checkedOptions } from '../steps/step.ts';
import { withThreadTeam } from '../thread-team.ts';

export const command = defineCommand({
  summary: 'Draw files as one scene, in their own coordinates, to a PNG. An .hdr or .exr file among them lights it.',
  usage: 'FILE... -o OUT.png',
  example: 'tessera render skull.sog --camera cameras.json --view 2 --size 1920x1080 -o skull.png',
  files: 'several',
  options: {
    output: { short: 'o', value: 'OUT.png', help: 'The picture to write' },
    ...VIEW_OPTIONS,
    transparent: step.options.transparent,
    'tile-counts': { value: 'OUT.npy', help: 'Also write the splats listed, visited and blended in each tile' },
    ...PART_OPTIONS,
    ...LOOK_OPTIONS,
    jobs: jobsOption('tiles of equal cost'),
    ...QUEUE_OPTIONS,
  },

  async run(args) {
    const [picturePath, countsPath] = [args.required('output'), args.text('tile-counts')];
    const { options, settings } = checkedOptions(step, args, { 'tile-counts': args.has('tile-counts') || undefined });
    const { look, view: chosen, part } = settings;
    const [place, asked] = [readQueuePlace(args), readJobs(args)];
    const isWhole = !part && countsPath === undefined;
    if (asked && !isWhole) throw new UsageError(`--jobs does not go with --${part ? 'part' : 'tile-counts'}`);
    if (args.has('costs') && !part) throw new UsageError('--costs needs --part');
    await checkOutput(picturePath, ['png']);
    if (countsPath !== undefined) await checkOutput(countsPath, ['npy']);

    const camera = await cameraFile(args);
    const view = await viewOf(chosen, camera);
    const costs = args.has('costs') ? await plainInput(args.required('costs')) : undefined;
    if (costs) await readCosts(costs, view);
    const inputs = await findInputs(args.files, { panoramas: true, project: true });
    const attached = { ...(camera && { camera: [camera] }), ...(costs && { costs: [costs] }) };
    const samples = look.trace && (look.trace.samples ?? DEFAULT_TRACE_SETTINGS.samples);
    const jobs = asked ?? (place && isWhole ? defaultJobs(view.width * view.height, samples) : 1);

    await Flow.run(picturePath, place, async (flow) => {
      if (jobs === 1) {
        const paths = { [PICTURE]: picturePath, [TILE_COUNTS]: countsPath };
        return withOutputs(
          (name) => paths[name],
          (put) => flow.last({ step, options, inputs, attached }, put),
        );
      }
      flow.plan(1 + jobs);
      const estimate = await flow.kept({
        step: costsStep,
        options: checkedOptions(costsStep, args).options,
        inputs,
        attached,
      });
      const parts = Array.from({ length: jobs }, (_, index) =>
        flow.kept({
          step,
          options: { ...options, part: `${index + 1}/${jobs}` },
          inputs,
          attached: { ...attached, costs: estimate.files },
        }),
      );
      const files = (await Promise.all(parts)).map((each, index) => ({ ...each.files[0], path: `part ${index + 1}` }));
      await writeOutputs([{ path: picturePath, content: await withThreadTeam((team) => mergeParts(files, team)) }]);
    });
  },
});
