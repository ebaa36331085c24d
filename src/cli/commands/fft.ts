import { readNpy, writeNpy } from '../../formats/npy/npy.ts';
import { withSession } from '../browser/session.ts';
import { defineCommand } from '../command.ts';
import { concerning, UsageError } from '../errors.ts';
import { fftJob, type FftJob } from '../fft-job.ts';
import { plainInput } from '../inputs.ts';
import { checkOutput, writeOutputs } from '../outputs.ts';

const parseAxes = (text: string): number[] | undefined =>
  /^ *-?\d+( *, *-?\d+)* *$/.test(text) ? text.split(',').map(Number) : undefined;

function runOnGpu(file: string, { problem, values }: FftJob): Promise<ArrayBuffer> {
  return withSession([file], async (session) => {
    const inbox = session.inbox();
    await session.page.evaluate(
      async ({ problem, from, to }) => {
        const result = await window.tesseraFft(problem, await (await fetch(from)).arrayBuffer());
        await fetch(to, { method: 'PUT', body: new Blob([result]) });
      },
      { problem, from: session.offer(new Uint8Array(values.buffer)), to: inbox.url },
    );
    return inbox.bytes().buffer;
  });
}

export const command = defineCommand({
  summary: "Fourier-transform a NumPy array on the GPU, with NumPy's conventions.",
  usage: 'IN.npy -o OUT.npy',
  example: 'tessera fft image.npy --real --axes 0,1 -o spectrum.npy',
  files: 'one',
  options: {
    output: { short: 'o', value: 'OUT.npy', help: 'The array to write' },
    axes: { value: 'A,B', help: 'The axes to transform; negative ones count from the end (default all)' },
    inverse: { help: 'ifftn instead of fftn' },
    real: { help: 'rfftn; with --inverse, irfftn' },
    length: {
      value: 'N',
      help: "With --real --inverse, the result's length along the last of the axes (default even)",
    },
    precision: { value: 'NAME', help: "single or double (default: the input's, and double for integers)" },
  },

  async run(args) {
    const settings = {
      axes: args.parsed('axes', 'whole numbers with commas between', parseAxes),
      inverse: args.has('inverse'),
      real: args.has('real'),
      length: args.integer('length', { min: 1 }),
      precision: args.choice('precision', ['single', 'double']),
    };
    if (args.has('length') && !(settings.real && settings.inverse))
      throw new UsageError('--length needs --real and --inverse');
    const path = args.required('output');
    await checkOutput(path, ['npy']);
    const [file] = args.files;
    const array = await readNpy(await plainInput(file));
    const job = await concerning(file, () => fftJob(array, settings));
    const bytes = job.values.length > 0 ? await runOnGpu(file, job) : new ArrayBuffer(0);
    await writeOutputs([{ path, content: writeNpy(job.result(bytes)) }]);
  },
});
