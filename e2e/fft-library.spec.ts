import { spawnSync } from 'node:child_process';
import { mkdir, symlink } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { expect } from '@playwright/test';
import { test } from './cli/fixtures.ts';

const ROOT = join(import.meta.dirname, '..');

/** An outside program, with the checkout installed as its dependency. */
const PROGRAM = `
import { FftError, FftPlanner, type FftPlan, type FftProblem } from 'tessera/fft';

const device = await (await navigator.gpu.requestAdapter())!.requestDevice();
device.pushErrorScope('validation');
const { STORAGE, UNIFORM, COPY_SRC, COPY_DST, MAP_READ } = GPUBufferUsage;

function bufferOf(values: number[], usage: number = STORAGE | COPY_SRC): GPUBuffer {
  const buffer = device.createBuffer({ size: 4 * values.length, usage: usage | COPY_DST });
  device.queue.writeBuffer(buffer, 0, new Float32Array(values));
  return buffer;
}

async function read(buffer: GPUBuffer, encoder = device.createCommandEncoder()): Promise<number[]> {
  const staging = device.createBuffer({ size: buffer.size, usage: MAP_READ | COPY_DST });
  encoder.copyBufferToBuffer(buffer, 0, staging, 0, buffer.size);
  device.queue.submit([encoder.finish()]);
  await staging.mapAsync(GPUMapMode.READ);
  return [...new Float32Array(staging.getMappedRange())].map((value) => Math.round(1e4 * value) / 1e4 + 0);
}

async function refusal(work: () => unknown): Promise<unknown> {
  try {
    return await work();
  } catch (error) {
    return error instanceof FftError ? error.reason : String(error);
  }
}

const planner = new FftPlanner(device);
const problem: FftProblem = { lengths: [4], real: true };
const plan: FftPlan = await planner.plan(problem, { tune: true });
const [input, output] = [bufferOf([1, 2, 3, 4]), bufferOf(Array(plan.outputBytes / 4).fill(9))];
plan.run({ input, output });
const spectrum = await read(output);

const store = \`@group(2) @binding(0) var<storage, read_write> samples: array<f32>;
  @group(2) @binding(1) var<uniform> gain: f32;
  fn store(offset: u32, value: f32) { samples[offset] = gain * value; }\`;
const inverse = await planner.plan({ ...problem, direction: 'inverse', store });
const encoder = device.createCommandEncoder();
const refusals = [
  await refusal(() => inverse.encode(encoder, { input: output })),
  await refusal(() => plan.encode(encoder, { input: bufferOf([1]), output })),
  await refusal(() => plan.encode(encoder, { input: bufferOf([1, 2, 3, 4], UNIFORM), output })),
  await refusal(() => planner.plan({ lengths: [0] })),
  await refusal(() => planner.plan({ lengths: [2, 2], output: { strides: [1, 1] } })),
  await refusal(() => planner.plan({ lengths: [2], load: 'fn load(' })),
  // @ts-expect-error
  await refusal(() => planner.plan({ lengths: [2], precision: 'half' })),
];
inverse.encode(encoder, { input: output, bindings: { samples: input, gain: bufferOf([10], UNIFORM) } });
const samples = await read(input, encoder);
plan.destroy();
refusals.push(await refusal(() => plan.run({ input, output })));

const cache = planner.serializeCache();
const later = new FftPlanner(device, { cache: cache + '\\ndamage' });
const again = await later.plan(problem, { tune: true });
const gpuError = (await device.popErrorScope())?.message;
export const report = { spectrum, samples, refusals, plan, again, counts: later.cacheCounts, hasTuning: cache.includes('tuning/'), gpuError };
`;

test('an outside program type-checks against tessera/fft, and runs it on its own device', async ({ cli, page }) => {
  const compilerOptions = {
    strict: true,
    module: 'nodenext',
    target: 'es2023',
    skipLibCheck: true,
    types: ['@webgpu/types'],
  };
  await cli.write({
    'program.mts': PROGRAM,
    'tsconfig.json': JSON.stringify({ compilerOptions, files: ['program.mts'] }),
  });
  await mkdir(cli.path('node_modules'));
  await symlink(ROOT, cli.path('node_modules/tessera'), 'junction');
  await symlink(join(ROOT, 'node_modules/@webgpu'), cli.path('node_modules/@webgpu'), 'junction');
  const tsc = spawnSync(process.execPath, [join(ROOT, 'node_modules/typescript/bin/tsc')], {
    cwd: cli.folder,
    encoding: 'utf8',
  });
  expect({ status: tsc.status, output: tsc.stdout + tsc.stderr }).toEqual({ status: 0, output: '' });

  const library = createRequire(cli.path('program.mjs')).resolve('tessera/fft');
  const body = '<script type="importmap">{"imports": {"tessera/fft": "./library.js"}}</script>';
  await page.route('**/outside/', (route) => route.fulfill({ contentType: 'text/html', body }));
  await page.route('**/outside/library.js', (route) => route.fulfill({ path: library }));
  await page.route('**/outside/program.js', (route) =>
    route.fulfill({ contentType: 'text/javascript', path: cli.path('program.mjs') }),
  );
  await page.goto('outside/');
  const report = JSON.parse(await page.evaluate("import('./program.js').then(({ report }) => JSON.stringify(report))"));

  expect(report).toMatchObject({
    spectrum: [10, 0, -2, 2, -2, 0],
    samples: [10, 20, 30, 40],
    refusals: ['callback', 'buffer', 'buffer', 'length', 'strides', 'callback', 'option', 'buffer'],
    plan: { sources: [expect.stringContaining('@compute')], cached: false, inputBytes: 16, scratchBytes: 0 },
    again: { sources: report.plan.sources, cached: true },
    counts: { ignored: 1 },
    hasTuning: true,
  });
  expect(report.gpuError).toBeUndefined();
  expect(report.plan.generateMs + report.plan.compileMs).toBeGreaterThan(0);
});
