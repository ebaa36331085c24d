/**
 * Firefox looks for finished GPU work only every 100 ms, and whenever something is submitted. Left alone, it makes
 * every GPU seem slow to code that sizes its work by the clock. Other browsers report at once.
 */
const REPORTS_LATE = globalThis.navigator?.userAgent.includes('Firefox/');

/** For each device that is being prompted, the reports that are still awaited. */
const awaited = new WeakMap<GPUDevice, Set<Promise<unknown>>>();

/** A hidden tab's timers fire once a second, so there a round trip to the GPU's process serves as the pause. */
function shortPause(device: GPUDevice): Promise<unknown> {
  if (!globalThis.document?.hidden) return new Promise((resolve) => setTimeout(resolve, 1));
  device.pushErrorScope('internal');
  return device.popErrorScope();
}

async function promptUntilReported(device: GPUDevice, reports: Set<Promise<unknown>>): Promise<void> {
  try {
    for (await shortPause(device); reports.size > 0; await shortPause(device)) device.queue.submit([]);
  } finally {
    awaited.delete(device);
  }
}

/** Makes the browser settle `report` as soon as the GPU is done. Wrap every `onSubmittedWorkDone` and `mapAsync` in it. */
export function promptly<Result>(device: GPUDevice, report: Promise<Result>): Promise<Result> {
  if (!REPORTS_LATE) return report;
  const reports = awaited.get(device) ?? new Set();
  reports.add(report);
  if (!awaited.has(device)) {
    awaited.set(device, reports);
    // It fails only when the device is lost, which `device.lost` reports.
    promptUntilReported(device, reports).catch(() => undefined);
  }
  return report.finally(() => reports.delete(report));
}
