import { expect, test as base, type BrowserContextOptions, type Page } from '@playwright/test';
import { Workbench } from './workbench.ts';

/** The smallest window that still starts with both side panels open: the GPU may be software. */
const WINDOW = { width: 860, height: 480 };

/** Runs in the page, before the app: reports WebGPU's errors, and lets tests count submissions and lose the device. */
function watchGpu() {
  if (!navigator.gpu) return;
  const spy = (window.gpuSpy = { devices: [], submissions: 0 });
  const requestDevice = Reflect.get(GPUAdapter.prototype, 'requestDevice');
  GPUAdapter.prototype.requestDevice = async function (descriptor) {
    const device = await requestDevice.call(this, descriptor);
    device.addEventListener('uncapturederror', ({ error }) => console.error(`WebGPU: ${error.message}`));
    const submit = device.queue.submit.bind(device.queue);
    device.queue.submit = (buffers) => {
      spy.submissions++;
      submit(buffers);
    };
    spy.devices.push(device);
    return device;
  };
}

/**
 * Runs in the page, before the app. On a software GPU, compiling the BVH's kernels is half of a short test, and shadows
 * double the time of a frame.
 */
function spareGpu({ eagerBvh, shaded }: VisitOptions) {
  Object.defineProperty(window, 'tessera', {
    configurable: true,
    set(value) {
      Object.defineProperty(window, 'tessera', { value, writable: true });
      // The author's preview is a frame that has no scene yet.
      if (window !== top) return;
      if (!eagerBvh) value.setBvh({ lazy: true });
      if (!shaded) value.setPlainPicture(true);
    },
  });
}

/** Runs in the page, before the app. Blurring the window under a drag takes a software GPU most of a second. */
function removeBlur() {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync('* { backdrop-filter: none !important }');
  document.adoptedStyleSheets.push(sheet);
}

/** Draws a quarter of the pixels in the same layout, for a test that looks at none of them closely. */
export const COARSE = { deviceScaleFactor: 0.5 };

interface VisitOptions extends BrowserContextOptions {
  readonly url?: string;
  /** Runs in the page, before the app. */
  readonly before?: () => void;
  /** Builds the BVH with the first object, as the app does for its users, and not at the first pick. */
  readonly eagerBvh?: boolean;
  /** Draws shadows, ambient occlusion and edge lines, as the app does for its users. */
  readonly shaded?: boolean;
}

/** `visit` opens the app in a clean browser context. Any WebGPU error, console error or exception fails the test. */
export const test = base.extend<{ visit: (options?: VisitOptions) => Promise<Workbench> }>({
  async visit({ browser }, provide) {
    const pages: Page[] = [];
    const errors: string[] = [];
    await provide(async ({ url = '/', before, eagerBvh, shaded, ...options } = {}) => {
      const context = await browser.newContext({ viewport: WINDOW, colorScheme: 'dark', ...options });
      const page = await context.newPage();
      pages.push(page);
      page.on('pageerror', (error) => errors.push(error.stack ?? error.message));
      page.on('console', (message) => {
        if (message.type() === 'error') errors.push(`${message.text()} (${message.location().url})`);
      });
      if (before) await page.addInitScript(before);
      await page.addInitScript(spareGpu, { eagerBvh, shaded });
      await page.addInitScript(removeBlur);
      await page.addInitScript(watchGpu);
      await page.goto(url);
      const workbench = new Workbench(page);
      await workbench.idle();
      return workbench;
    });
    for (const page of pages) await page.context().close();
    expect(errors).toEqual([]);
  },
});

export { expect };
