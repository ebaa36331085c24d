import { readNpy, writeNpy, type NpyArray } from '../../formats/npy/npy.ts';
import { checkPackedRays, type PackedRays } from '../../geometry/rays/packed-rays.ts';
import { openInPage } from '../browser/open-in-page.ts';
import { progressFrom } from '../browser/page-progress.ts';
import { withSession } from '../browser/session.ts';
import { defineCommand } from '../command.ts';
import { concerning } from '../errors.ts';
import { findInputs, plainInput } from '../inputs.ts';
import { readTime, TIME_OPTION } from '../options/time.ts';
import { checkOutput, writeOutputs } from '../outputs.ts';

function raysOf({ data, shape, complex }: NpyArray): PackedRays {
  if (complex) throw new Error('rays must be real numbers, not complex ones');
  if (shape.length !== 2 || shape[1] !== 6) {
    throw new Error(
      `rays must have the shape N x 6 (origin, direction), not ${shape.join(' x ') || 'that of a number'}`,
    );
  }
  const rays = data instanceof Float32Array ? data : Float64Array.from(data);
  checkPackedRays(rays);
  return rays;
}

export const command = defineCommand({
  summary: 'Find where rays first meet the files, taken as one scene in their own coordinates.',
  usage: 'FILE... --rays RAYS.npy -o HITS.npy',
  example: 'tessera raycast scan.ply --rays lidar.npy --radius 0.01 -o ranges.npy',
  files: 'several',
  options: {
    rays: { value: 'RAYS.npy', help: 'N x 6 numbers: the origin and the direction of each ray' },
    output: { short: 'o', value: 'HITS.npy', help: 'N float32: t in lengths of the direction, or infinity for a miss' },
    radius: { value: 'R', help: 'The radius of points and lines that have none (default 0: no ray meets them)' },
    time: TIME_OPTION,
  },

  async run(args) {
    const [raysPath, path] = [args.required('rays'), args.required('output')];
    const radius = args.number('radius', { min: 0, max: 1e20 });
    const seconds = readTime(args);
    await checkOutput(path, ['npy']);
    const array = await readNpy(await plainInput(raysPath));
    const rays = await concerning(raysPath, () => raysOf(array));
    const inputs = await findInputs(args.files, { project: true });

    const bytes = await withSession(args.files, async (session) => {
      await openInPage(session.page, inputs);
      const inbox = session.inbox();
      await session.page.evaluate(
        async ({ from, to, single, radius, seconds, onProgress }) => {
          const given = await (await fetch(from)).arrayBuffer();
          window.tessera.setTime(seconds);
          const numbers = single ? new Float32Array(given) : new Float64Array(given);
          const distances = await window.tessera.raycast(numbers, { radius, onProgress });
          await fetch(to, { method: 'PUT', body: new Blob([distances]) });
        },
        {
          from: session.offer(new Uint8Array(rays.buffer, rays.byteOffset, rays.byteLength)),
          to: inbox.url,
          single: rays instanceof Float32Array,
          radius,
          seconds,
          onProgress: await progressFrom(session.page, 'Casting rays:'),
        },
      );
      return inbox.bytes().buffer;
    });
    await writeOutputs([{ path, content: writeNpy({ data: new Float32Array(bytes), shape: [rays.length / 6] }) }]);
  },
});
