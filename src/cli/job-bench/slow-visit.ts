/** Times what a visitor with an empty cache sees of a published link, over a slow line. */
import type { Page } from 'playwright-core';
import { SLOW_LINE } from '../browser/streamed-scenes.ts';
import { watchGpuErrors } from '../browser/gpu-errors.ts';
import { launchWithGpu } from '../browser/launch.ts';
import type { JobMeasurement } from './line.ts';

const TIME_LIMIT_MS = 120_000;

/** From the start of the navigation. */
interface VisitTimes {
  poster?: number;
  coarse?: number;
  sharp?: number;
  failed?: number;
  longestTask: number;
}

declare global {
  interface Window {
    visitTimes: VisitTimes;
  }
}

/** Runs in the page, before the viewer. The poster counts when the browser has painted it. */
function installVisitClock(): void {
  const times: VisitTimes = (window.visitTimes = { longestTask: 0 });
  new PerformanceObserver((list) => {
    for (const { startTime, name } of list.getEntries()) if (name === 'image-paint') times.poster ??= startTime;
  }).observe({ type: 'element', buffered: true });
  new PerformanceObserver((list) => {
    times.longestTask = Math.max(times.longestTask, ...list.getEntries().map(({ duration }) => duration));
  }).observe({ type: 'longtask' });
  new MutationObserver(() => {
    document.querySelector('img[slot=poster]:not([elementtiming])')?.setAttribute('elementtiming', 'poster');
    const state = document.querySelector('tessera-viewer')?.getAttribute('state');
    if (state === 'coarse' || state === 'sharp') times.coarse ??= performance.now();
    if (state === 'sharp' || state === 'failed') times[state] ??= performance.now();
  }).observe(document, { subtree: true, childList: true, attributeFilter: ['state'] });
}

/** What the page has fetched so far, as it was sent: its scripts, and everything. */
const bytesSent = (page: Page): Promise<number[]> =>
  page.evaluate(() =>
    [/\.js$/, /./].map((pattern) =>
      (performance.getEntriesByType('resource') as PerformanceResourceTiming[])
        .filter(({ name }) => pattern.test(name))
        .reduce((sum, { encodedBodySize }) => sum + encodedBodySize, 0),
    ),
  );

/** `ms` is the time until the scene can be moved. `url` is the server's. */
export async function measureSlowVisit(url: string, link: string): Promise<JobMeasurement> {
  const { browser, page } = await launchWithGpu(`${url}blank`);
  try {
    await page.setViewportSize({ width: 1920, height: 1080 });
    await page.addInitScript(installVisitClock);
    await page.addInitScript('performance.setResourceTimingBufferSize(1e5)');
    const requireNoGpuError = await watchGpuErrors(page);
    const devtools = await page.context().newCDPSession(page);
    await devtools.send('Network.enable');
    await devtools.send('Network.emulateNetworkConditions', { offline: false, ...SLOW_LINE });
    await page.goto(link);
    await page.locator('tessera-viewer:is([state=sharp], [state=failed])').waitFor({ timeout: TIME_LIMIT_MS });
    const [{ poster, coarse, sharp, longestTask }, [code, all]] = [
      await page.evaluate(() => window.visitTimes),
      await bytesSent(page),
    ];
    const alerts = await page.getByRole('alert').allTextContents();
    if (!poster || !coarse || !sharp || alerts.length > 0) throw new Error(alerts[0] ?? 'it showed no poster');
    await requireNoGpuError();
    const passes = Object.entries({ poster, movable: coarse, sharp }).map(([name, ms]) => ({ name, ms }));
    const times = passes.map(({ name, ms }) => `${name} after ${ms.toFixed(0)} ms`).join(', ');
    const check = `${times}, from ${(code / 1e3).toFixed(0)} kB of code and ${(all / 1e6).toFixed(1)} MB in all`;
    return { ms: coarse, passes, longestTaskMs: longestTask, check };
  } finally {
    await browser.close();
  }
}
