import type { JSHandle, Page } from 'playwright-core';
import type { SourceFile } from '../../geometry/work/source-file.ts';
import type { NodeId } from '../../scene/document.ts';
import { naming } from '../errors.ts';
import type { DiskFile, Input } from '../inputs.ts';
import type { Look } from '../options/look.ts';
import { progress, warn } from '../terminal.ts';
import { pageCause } from './page-cause.ts';

/** As a file chooser does it: the browser reads the files from disk itself, and nothing is copied. */
export async function chooseFiles(
  page: Page,
  files: readonly Omit<DiskFile, 'blob'>[],
): Promise<JSHandle<SourceFile[]>> {
  const chooser = await page.evaluateHandle(() =>
    document.body.appendChild(Object.assign(document.createElement('input'), { type: 'file', multiple: true })),
  );
  await chooser.setInputFiles(files.map(({ diskPath }) => diskPath));
  return chooser.evaluateHandle(
    (input, paths): SourceFile[] => paths.map((path, index) => ({ path, blob: input.files![index] })),
    files.map(({ path }) => path),
  );
}

/** Adds the inputs to the page's scene in their own coordinates or else upright, and passes on the readers' warnings. */
export async function openInPage(page: Page, inputs: readonly Input[], keepCoordinates = true): Promise<NodeId[]> {
  const ids: NodeId[] = [];
  for (const { name, files } of inputs) {
    progress(`Opening ${name}`);
    try {
      const sources = await chooseFiles(page, files);
      ids.push(
        ...(await sources.evaluate((chosen, options) => window.tessera.open(chosen, options), { keepCoordinates })),
      );
    } catch (error) {
      throw new Error(naming([name], pageCause(error)), { cause: error });
    }
  }
  progress('');
  for (const { name, info } of await page.evaluate(() => window.tessera.nodes())) {
    warn(name, ...(info?.warnings ?? []));
  }
  return ids;
}

/** Opens the inputs as one scene that is ready to be drawn. */
export async function openScene(page: Page, inputs: readonly Input[], look: Look): Promise<void> {
  await openInPage(page, inputs);
  const hidesBackdrop = look.hasBackground && inputs.some(({ assets }) => assets.some((asset) => asset.isPanorama));
  await page.evaluate(
    (given) => {
      window.tessera.setTime(given.seconds);
      if (given.exposure !== undefined) window.tessera.setSettings({ exposure: given.exposure });
      if (given.splatFilter) window.tessera.setSettings({ splatFilter: given.splatFilter });
      if (given.trace) window.tessera.setTraceSettings(given.trace);
      if (given.hidesBackdrop) window.tessera.setEnvironment({ backdrop: false });
    },
    { ...look, hidesBackdrop },
  );
}
