import type { runBench } from './bench/run.ts';
import { currentEngine } from './workbench/engine.ts';
import { startWorkbench } from './workbench/start.ts';
import type { transformArray } from './workbench/editing/transform-array.ts';
import type { posedCapture } from './workbench/poses/posed-capture.ts';

declare global {
  interface Window {
    /** On headless.html only. Rejects with an `UnsupportedError` when there is no WebGPU. */
    tesseraReady: Promise<void>;
    /** On headless.html only, for `tessera bench`. */
    tesseraBench: typeof runBench;
    /** On headless.html only, for `tessera fft`. */
    tesseraFft: typeof transformArray;
    /** On headless.html only, for `tessera fit`, which needs the poses before it can look for a checkpoint. */
    tesseraCapture: typeof posedCapture;
  }
}

async function start(): Promise<void> {
  await startWorkbench({ portable: new URLSearchParams(location.search).get('limits') === 'default' });
  await currentEngine();
}

window.tesseraReady = start();
window.tesseraBench = async (options) => (await import('./bench/run.ts')).runBench(options);
window.tesseraCapture = async (...given) => (await import('./workbench/poses/posed-capture.ts')).posedCapture(...given);
window.tesseraFft = async (...given) =>
  (await import('./workbench/editing/transform-array.ts')).transformArray(...given);
