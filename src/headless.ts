import { currentEngine } from './workbench/engine.ts';
import { startWorkbench } from './workbench/start.ts';

declare global {
  interface Window {
    /** On headless.html only. Rejects with an `UnsupportedError` when there is no WebGPU. */
    tesseraReady: Promise<void>;
  }
}

async function start(): Promise<void> {
  await startWorkbench({ portable: new URLSearchParams(location.search).get('limits') === 'default' });
  await currentEngine();
}

window.tesseraReady = start();
