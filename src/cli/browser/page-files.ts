import type { JSHandle, Page } from 'playwright-core';
import type { SourceFile } from '../../formats/source.ts';
import type { DiskFile } from '../inputs.ts';

/** Hands files to the page as a file chooser does: the browser reads them from disk itself, and nothing is copied. */
export async function filesInPage(page: Page, files: readonly DiskFile[]): Promise<JSHandle<SourceFile[]>> {
  const chooser = await page.evaluateHandle(() =>
    document.body.appendChild(Object.assign(document.createElement('input'), { type: 'file', multiple: true })),
  );
  await chooser.setInputFiles(files.map(({ diskPath }) => diskPath));
  return chooser.evaluateHandle(
    (input, paths) => paths.map((path, index) => ({ path, blob: input.files![index] as Blob })),
    files.map(({ path }) => path),
  );
}
