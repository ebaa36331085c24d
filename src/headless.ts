import type { runBench } from './bench/run.ts';
import { startWorkbench } from './workbench/api/start.ts';
import type { transformArray } from './workbench/editing/transform-array.ts';
import type * as stages from './workbench/fit/site-stages.ts';
import type { posedCapture } from './workbench/poses/posed-capture.ts';
import { Workbench, type Bound } from './workbench/workbench.ts';

declare global {
  interface Window {
    /** On headless.html only. Rejects with an `UnsupportedError` when there is no WebGPU. */
    tesseraReady: Promise<void>;
    /** On headless.html only. Empties the scene and forgets its history, so that the page can serve the next job. */
    tesseraReset(): Promise<void>;
    /** On headless.html only. Hands a file to the command that waits for its files at `url`. */
    tesseraSend(url: string, path: string, body: BodyInit): Promise<void>;
    /** On headless.html only, for `tessera bench`. */
    tesseraBench: Bound<typeof runBench>;
    /** On headless.html only, for `tessera fft`. */
    tesseraFft: Bound<typeof transformArray>;
    /** On headless.html only, for `tessera fit`, which needs the poses before it can look for a checkpoint. */
    tesseraCapture: Bound<typeof posedCapture>;
    /** On headless.html only, for the steps of `tessera fit --blocks`. */
    tesseraSite(): Promise<
      { [Name in 'fitCoarse' | 'fitBlock' | 'scoreSite']: Bound<(typeof stages)[Name]> } & { peakBytes(): number }
    >;
  }
}

const workbench = new Workbench();

async function start(): Promise<void> {
  await startWorkbench(workbench, { portable: new URLSearchParams(location.search).get('limits') === 'default' });
  await workbench.runtime.engine();
}

window.tesseraReady = start();
window.tesseraReset = async () => {
  await window.tessera.newScene();
  workbench.history.reset();
};
window.tesseraSend = async (url, path, body) => {
  const { ok } = await fetch(url + encodeURIComponent(path), { method: 'PUT', body });
  if (!ok) throw new Error(`${path} was not saved`);
};
window.tesseraBench = async (options) => (await import('./bench/run.ts')).runBench(workbench, options);
window.tesseraCapture = async (...given) =>
  (await import('./workbench/poses/posed-capture.ts')).posedCapture(workbench, ...given);
window.tesseraFft = async (...given) =>
  (await import('./workbench/editing/transform-array.ts')).transformArray(workbench, ...given);
window.tesseraSite = async () => {
  const [{ fitCoarse, fitBlock, scoreSite }, { gpu }] = await Promise.all([
    import('./workbench/fit/site-stages.ts'),
    workbench.runtime.engine(),
  ]);
  return {
    fitCoarse: (...given) => fitCoarse(workbench, ...given),
    fitBlock: (...given) => fitBlock(workbench, ...given),
    scoreSite: (...given) => scoreSite(workbench, ...given),
    peakBytes: () => gpu.memory.report().peak,
  };
};
