import { wrap } from 'comlink';
import { median } from '../engine/gpu/measure.ts';
import { resized } from '../geometry/cameras/camera.ts';
import { psnr } from '../geometry/pictures/psnr.ts';
import type { SourceFile } from '../geometry/work/source-file.ts';
import type { RenderOptions } from '../runtime/pictures/render.ts';
import type { Workbench } from '../workbench/workbench.ts';
import type { Corpus } from './corpus.ts';
import { largeObj, largeSplatPly, MESH_FILES, type GeneratedFile } from './generated-files.ts';
import type { RaceReaders } from './parse.worker.ts';
import { SPLAT_SCENES } from './splats.ts';
import { timingOfSamples } from './timing.ts';
import type { Measurement, Workload } from './workload.ts';

const megabytes = (bytes: number): string => `${Math.round(bytes / 1e6)} MB`;

async function measureParsing(kind: keyof typeof MESH_FILES): Promise<Measurement> {
  const worker = new Worker(new URL('./parse.worker.ts', import.meta.url), { type: 'module' });
  try {
    const { ours, theirs, triangles, bytes } = await wrap<RaceReaders>(worker)(kind);
    return {
      ...timingOfSamples(ours),
      peer: { name: 'three.js', ms: median(theirs), error: 0 },
      check: `${triangles} triangles and the same box from both, out of ${megabytes(bytes)}`,
    };
  } finally {
    worker.terminate();
  }
}

/** Resolves with what `work` gives, and the longest that a timer had to wait for the main thread meanwhile. */
async function withLongestTask<T>(work: () => Promise<T>): Promise<[T, number]> {
  let [last, longest] = [performance.now(), 0];
  const tick = (): void => {
    longest = Math.max(longest, performance.now() - last);
    last = performance.now();
  };
  const timer = setInterval(tick, 4);
  try {
    const result = await work();
    tick();
    return [result, longest];
  } finally {
    clearInterval(timer);
  }
}

/** From the drop to the pixels of a first whole frame, through the workbench. `check` judges what has opened. */
export async function measureOpening(
  workbench: Workbench,
  files: readonly SourceFile[],
  view: RenderOptions,
  check: (pixels: Uint8Array) => Promise<string> | string,
): Promise<Measurement> {
  const { memory } = (await workbench.runtime.engine()).gpu;
  memory.resetPeak();
  const start = performance.now();
  try {
    const [[opened, { pixels }], longestTaskMs] = await withLongestTask(async () => {
      await window.tessera.open(files, { keepCoordinates: true });
      return [performance.now(), await window.tessera.render(view)] as const;
    });
    const end = performance.now();
    const passes = [
      { name: 'open', ms: opened - start },
      { name: 'first frame', ms: end - opened },
    ];
    return {
      ...timingOfSamples([end - start]),
      passes,
      longestTaskMs,
      peakBytes: memory.report().peak,
      check: await check(pixels),
    };
  } finally {
    workbench.history.reset();
    await window.tessera.idle();
  }
}

function measureLarge(
  workbench: Workbench,
  path: string,
  { blob, count }: GeneratedFile,
  software: boolean,
): Promise<Measurement> {
  return measureOpening(workbench, [{ path, blob }], software ? { width: 64, height: 64 } : {}, (pixels) => {
    const { splats = 0, triangles = 0 } = window.tessera.nodes()[0].info ?? {};
    if (splats + triangles !== count) throw new Error(`${splats + triangles} of its ${count} elements opened`);
    if (!pixels.some((value, at) => at % 4 < 3 && value > 0)) throw new Error('the picture is empty');
    return `all ${count} ${splats > 0 ? 'splats' : 'triangles'} of ${megabytes(blob.size)}`;
  });
}

async function measureGarden(workbench: Workbench, corpus: Corpus): Promise<Measurement> {
  const files = (await Promise.all(SPLAT_SCENES.garden.map((entry) => corpus.files(entry)))).flat();
  const [camera] = await corpus.cameras('references/garden/cameras.json');
  return measureOpening(workbench, files, { camera: resized(camera, 1920, 1080) }, async () => {
    const decibels = psnr(
      (await window.tessera.render({ camera })).pixels,
      await corpus.picture('references/garden/view0.png'),
    );
    if (!(decibels >= 50)) throw new Error(`the picture is wrong (${decibels.toFixed(1)} dB)`);
    return `${decibels.toFixed(1)} dB`;
  });
}

export const fileWorkloads = (workbench: Workbench): Workload[] => [
  ...(Object.keys(MESH_FILES) as (keyof typeof MESH_FILES)[]).map((kind) => ({
    name: `files/parse/${kind}`,
    run: () => measureParsing(kind),
  })),
  { name: 'files/open/garden', long: true, runOnCorpus: (_, corpus) => measureGarden(workbench, corpus) },
  ...[250, 2500].map((size): Workload => ({
    name: `files/open/splat-ply/${size}MB`,
    long: true,
    run: async (gpu) => measureLarge(workbench, 'large.ply', await largeSplatPly(size * 1e6), gpu.adapter.software),
  })),
  ...[6, 60, 600].map((size): Workload => ({
    name: `files/open/obj/${size}MB`,
    long: true,
    run: (gpu) => measureLarge(workbench, 'large.obj', largeObj(size * 1e6), gpu.adapter.software),
  })),
];
