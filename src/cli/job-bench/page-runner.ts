import { stat } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { JSHandle, Page } from 'playwright-core';
import { watchGpuErrors } from '../browser/gpu-errors.ts';
import { launchWithGpu } from '../browser/launch.ts';
import { chooseFiles } from '../browser/open-in-page.ts';
import { filesUnder, withSideFiles } from '../disk-files.ts';
import { diskFiles } from '../inputs.ts';
import { createScene, installClock, type JobScene, type PageTimes } from './job-scene.ts';
import { describeVerdict, type JobMeasurement, type PageLine, type Runner, type Trial } from './line.ts';
import { comparePeer, type PeerPage } from './peers.ts';
import { measureSlowVisit } from './slow-visit.ts';

const WINDOW = { width: 1280, height: 800 };

/** A new browser, with nothing stored and nothing compiled, and how long it took to load the whole page at `address`. */
async function visit(
  url: string,
  address: string,
): Promise<{ page: Page; times: PageTimes; close: () => Promise<void> }> {
  // The server's answer for a missing file serves as an empty page.
  const { browser, page } = await launchWithGpu(`${url}blank`);
  try {
    await page.setViewportSize(WINDOW);
    await page.addInitScript(installClock);
    // The service worker would copy the whole app while the first job runs.
    await page.addInitScript('delete Navigator.prototype.serviceWorker');
    const requireNoGpuError = await watchGpuErrors(page);
    await page.goto(address);
    const times = await page.evaluate(() => window.stopLoadClock());
    return { page, times, close: () => requireNoGpuError().finally(() => browser.close()) };
  } catch (error) {
    await browser.close();
    throw error;
  }
}

/** As a drop of these files and folders would bring them. */
async function chooseInput(page: Page, paths: readonly string[]): ReturnType<typeof chooseFiles> {
  const files = [];
  for (const path of paths) {
    const isFolder = (await stat(path)).isDirectory();
    const root = path.endsWith('meta.json') ? dirname(dirname(dirname(path))) : dirname(path);
    files.push(...(await diskFiles(root, await (isFolder ? filesUnder : withSideFiles)(path))));
  }
  return chooseFiles(page, files);
}

/** A function's text runs in the page only as an expression. */
const inPage = (page: Page, { run, check, before }: PageLine): Promise<JSHandle<PageLine>> =>
  page.evaluateHandle(`({run: ${String(run)}, check: ${String(check)}, before: ${String(before)}})`);

async function runLine(page: Page, scene: JSHandle<JobScene>, line: PageLine): Promise<Omit<JobMeasurement, 'check'>> {
  return page.evaluate(
    async ({ job, scene, name, whileBusy }) => {
      scene.lineName = name;
      await job.before?.(scene);
      if (!whileBusy) await tessera.idle();
      // In a task of its own, which the clock then sees whole.
      await new Promise((resolve) => setTimeout(resolve));
      const [startMs, stop] = [performance.now(), window.startJobClock()];
      const result = (scene.results[name] = await job.run(scene));
      const callMs = performance.now() - startMs;
      const times = await stop();
      const passes = [
        { name: 'call', ms: callMs },
        { name: 'until idle', ms: times.ms - callMs },
      ];
      return { ...times, passes, bytes: result instanceof Blob ? result.size : undefined };
    },
    { job: await inPage(page, line), scene, name: line.name, whileBusy: line.whileBusy },
  );
}

async function checkLine(page: Page, scene: JSHandle<JobScene>, line: PageLine): Promise<string> {
  const verdict = await page.evaluate(({ job, scene, name }) => job.check(scene.results[name], scene), {
    job: await inPage(page, line),
    scene,
    name: line.name,
  });
  return describeVerdict(verdict, line.check);
}

function peerPage(page: Page, scene: JSHandle<JobScene>, folder: string): PeerPage {
  return {
    async saveMesh(lineName) {
      const download = page.waitForEvent('download');
      await scene.evaluate(async ({ id, resultOf }, name) => {
        const node = name === undefined ? id : resultOf<{ node: string }>(name).node;
        const href = URL.createObjectURL(await tessera.export(node, 'ply', { keepCoordinates: true }));
        Object.assign(document.createElement('a'), { href, download: 'mesh.ply' }).click();
      }, lineName);
      const path = join(folder, `${lineName ?? 'input'}.ply`);
      await (await download).saveAs(path);
      return path;
    },
    async timeOpening(path) {
      return (await chooseInput(page, [path])).evaluate(async (files) => {
        const [{ done }, camera, stop] = [tessera.history(), tessera.camera(), window.startJobClock()];
        await tessera.open(files);
        const { ms } = await stop();
        tessera.goToStep(done);
        tessera.setCamera(camera);
        return ms;
      });
    },
  };
}

/** Opens the trial's input in the whole page of a new browser. */
export async function pageRunner(trial: Trial, unopened?: boolean): Promise<Runner<PageLine> & { adapter: string }> {
  const { paths, large, folder, url } = trial;
  const { page, close } = await visit(url, url);
  const scene = await chooseInput(page, paths)
    .then((files) => page.evaluateHandle(createScene, { files, large, unopened }))
    .catch(async (error: unknown) => {
      await close();
      throw error;
    });

  /** The check is given the picture that the scene had before. */
  async function measureVisit(line: PageLine): Promise<JobMeasurement> {
    const [address, opened] = await scene.evaluate(
      async ({ resultOf, picture }, name) => [resultOf<string>(name), await picture()] as const,
      line.name,
    );
    if (line.visit === 'reload') await page.reload();
    const visited =
      line.visit === 'reload'
        ? { page, times: await page.evaluate(() => window.stopLoadClock()), close: undefined }
        : await visit(url, address);
    try {
      const found = await visited.page.evaluateHandle(createScene, { files: [], large, opened });
      return { ...visited.times, passes: [], check: await checkLine(visited.page, found, line) };
    } finally {
      await visited.close?.();
    }
  }

  return {
    adapter: (await page.evaluate(() => tessera.adapter())).name,
    pass: (line) => runLine(page, scene, line),
    async measure(line) {
      const times = await runLine(page, scene, line);
      if (line.visit === 'slow line')
        return measureSlowVisit(url, await scene.evaluate(({ resultOf }, name) => resultOf<string>(name), line.name));
      if (line.visit) return measureVisit(line);
      const check = await checkLine(page, scene, line);
      const peer = line.peer && (await comparePeer(line.peer, trial, peerPage(page, scene, folder)));
      return { ...times, check, peer };
    },
    close,
  };
}
