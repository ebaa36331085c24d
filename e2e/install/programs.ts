import { join } from 'node:path';
import type { Cli } from '../cli/fixtures.ts';
import { blocksIn, changed, codeAt, onSoftware, ROOT } from '../manual/pages.ts';

const [load, store] = codeAt('docs/reference/fft.md#callbacks', 'wgsl').split('\n\n');

/** Goes on from the library's sample, to take the power spectrum of 1, 2, 3, 4 through the manual's callbacks. */
const WITH_CALLBACKS = `
const { STORAGE, COPY_SRC, COPY_DST, MAP_READ } = GPUBufferUsage;
const [samples, power] = [0, 1].map(() => device.createBuffer({ size: 16, usage: STORAGE | COPY_SRC | COPY_DST }));
const staging = device.createBuffer({ size: 16, usage: MAP_READ | COPY_DST });
device.queue.writeBuffer(samples, 0, Float32Array.of(1, 2, 3, 4));
const encoder = device.createCommandEncoder();
(await planner.plan({ lengths: [4], ...${JSON.stringify({ load, store })} })).encode(encoder, { bindings: { samples, power } });
encoder.copyBufferToBuffer(power, 0, staging, 0, 16);
device.queue.submit([encoder.finish()]);
await staging.mapAsync(GPUMapMode.READ);
export const result = [...new Float32Array(staging.getMappedRange())].map(Math.round);
`;

/** Were the types to decay to `any`, these would be no errors. */
const MISTAKES = `
import 'tessera';
import type { FftProblem } from 'tessera/fft';
import 'tessera/viewer';
// @ts-expect-error
document.createElement('tessera-viewer').src = 4;
// @ts-expect-error
tessera.nodes()[0].position = 'here';
// @ts-expect-error
tessera.setSettings({ splatView: 'unknown' });
// @ts-expect-error
export const problem: FftProblem = { lengths: 4 };
`;

const config = (files: string[], options = {}) =>
  JSON.stringify({
    files,
    compilerOptions: { strict: true, module: 'nodenext', target: 'es2023', skipLibCheck: false, ...options },
  });

/**
 * Type-checks the manual's programs against the Tessera that is installed in `folder`, and leaves `fft.mjs` and
 * `scripting.mjs` there.
 */
export async function compilePrograms(cli: Cli, folder: string): Promise<void> {
  const library = changed(codeAt('docs/reference/fft.md#the-library', 'ts'), onSoftware([['1080, 1920', '4, 6']]));
  const programs = {
    'fft.mts': library + WITH_CALLBACKS,
    'scripting.mts': codeAt('docs/reference/scripting.md#types', 'ts'),
    'mistakes.mts': MISTAKES,
  };
  const scripts = Object.fromEntries(
    blocksIn('js').map(({ code }, i) => [`script-${i}.mts`, `import 'tessera';\ndeclare const id: string;\n${code}`]),
  );
  const files = {
    ...programs,
    ...scripts,
    'programs.json': config(Object.keys(programs), {
      types: ['@webgpu/types'],
      typeRoots: [join(ROOT, 'node_modules')],
      skipLibCheck: true,
    }),
    // They are JavaScript, which does not ask whether a pick found anything.
    'scripts.json': config(Object.keys(scripts), { strictNullChecks: false, noEmit: true }),
  };
  await cli.write(Object.fromEntries(Object.entries(files).map(([name, text]) => [`${folder}/${name}`, text])));
  const tsc = { TSC: join(ROOT, 'node_modules/typescript/bin/tsc') };
  for (const project of ['programs.json', 'scripts.json']) await cli.shell(`node "$TSC" -p ${project}`, tsc, folder);
}
