import type { JSHandle } from 'playwright-core';
import type { SourceFile } from '../../geometry/work/source-file.ts';
import type { DiskFile } from '../inputs.ts';
import { warn } from '../terminal.ts';
import { chooseFiles } from './open-in-page.ts';
import { poseProgressFrom } from './pose-progress.ts';
import type { Session } from './session.ts';

export interface PosedInPage {
  /** Photos with their poses, which stay in the page. */
  readonly sources: JSHandle<SourceFile[]>;
  /** The bytes of the poses, if they had to be found. */
  readonly found: Uint8Array;
  readonly seconds: number;
}

/** Makes a capture of bare photos, a zip or a video. */
export async function poseInPage(session: Session, files: readonly DiskFile[], name: string): Promise<PosedInPage> {
  const [{ page }, inbox] = [session, session.inbox()];
  const [given, onMessage] = [await chooseFiles(page, files), await poseProgressFrom(page, name)];
  const capture = await given.evaluateHandle((chosen, options) => window.tesseraCapture(chosen, options), {
    name,
    onMessage,
  });
  const { seconds, warnings } = await capture.evaluate(async ({ files, isFound, ...figures }, url) => {
    const model = files.filter(({ path }) => isFound && path.startsWith('sparse/'));
    await fetch(url, { method: 'PUT', body: new Blob(model.map(({ blob }) => blob)) });
    return figures;
  }, inbox.url);
  warn(name, ...warnings);
  return { sources: await capture.evaluateHandle(({ files }) => [...files]), found: inbox.bytes(), seconds };
}
