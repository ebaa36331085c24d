import type { Page } from 'playwright-core';

interface Watched {
  /** Resolves to the errors so far, once every device has finished its work. */
  settledGpuErrors(): Promise<string[]>;
}

/** Runs in the page before its own scripts, and so sees every device, whoever asks for it. */
function watchDevices(): void {
  if (!('GPUAdapter' in window)) return;
  const devices: GPUDevice[] = [];
  const errors: string[] = [];
  // oxlint-disable-next-line typescript/unbound-method -- called with its adapter below
  const { requestDevice } = GPUAdapter.prototype;
  GPUAdapter.prototype.requestDevice = async function (descriptor) {
    const device = await requestDevice.call(this, descriptor);
    devices.push(device);
    device.addEventListener('uncapturederror', ({ error }) => errors.push(error.message));
    void device.lost.then(
      ({ reason, message }) => reason === 'destroyed' || errors.push(`the device was lost: ${message}`),
    );
    return device;
  };
  const watched: Watched = {
    async settledGpuErrors() {
      await Promise.allSettled(devices.map((device) => device.queue.onSubmittedWorkDone()));
      return errors;
    },
  };
  Object.assign(window, watched);
}

/** Call before the page loads. The function returned throws if WebGPU has reported any error since. */
export async function watchGpuErrors(page: Page): Promise<() => Promise<void>> {
  await page.addInitScript(watchDevices);
  return async () => {
    const [first] = await page.evaluate(() => (window as unknown as Watched).settledGpuErrors());
    if (first !== undefined) throw new Error(`WebGPU error: ${first.split('\n')[0]}`);
  };
}
