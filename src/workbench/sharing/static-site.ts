import pLimit from 'p-limit';
import { z } from 'zod';
import type { JobContext, WorkControl } from '../../geometry/work/control.ts';
import type { SourceFile } from '../../geometry/work/source-file.ts';
import { download } from '../../runtime/downloads/download.ts';
import { splitJob, withName } from '../../runtime/jobs.ts';
import { titleOf } from '../../scene/presentation.ts';
import { sceneFileName } from '../../scene/title.ts';
import { posterOf } from '../../storage/links/publish-link.ts';
import { POSTER_FILE, publishedPage, SCENE_FILE, VIEWER_PAGE } from '../../storage/links/published-page.ts';
import { appFileUrl } from '../documents/address.ts';
import { blobPath, warnOfMissing, zipFiles } from '../documents/project.ts';
import type { Workbench } from '../workbench.ts';
import { preparePublished } from './publish.ts';

/** The build writes it. It lists the files that the viewer's page can reach. */
const VIEWER_FILES = 'viewer-files.json';
/** There are hundreds, and starting them all in one task would hold up the page. */
const FILES_AT_ONCE = 16;

async function fetchViewer(signal: AbortSignal): Promise<SourceFile[]> {
  const get = (path: string): Promise<Blob> =>
    download(appFileUrl(path), { signal }).catch((error: unknown) => Promise.reject(withName(path, error)));
  const paths = z
    .array(z.string())
    .safeParse(await new Response(await get(VIEWER_FILES)).json().catch(() => undefined)).data;
  if (!paths) throw new Error('A site can only be made from the built app, not from the development server.');
  return pLimit(FILES_AT_ONCE).map(new Set([VIEWER_PAGE, ...paths]), async (path) => ({ path, blob: await get(path) }));
}

async function makeSite(workbench: Workbench, context: JobContext): Promise<SourceFile[]> {
  const [template, ...viewer] = await fetchViewer(context.signal);
  const { document, blobs, missing } = await preparePublished(workbench, { packsAll: true }, context);
  warnOfMissing(workbench, missing, 'site');
  const poster = blobs.get(posterOf(document) ?? '');
  const facts = {
    title: titleOf(document),
    description: document.presentation?.description,
    poster: poster && POSTER_FILE,
  };
  return [
    ...viewer,
    ...Array.from(blobs, ([sha256, blob]) => ({ path: blobPath(sha256), blob })),
    ...(poster ? [{ path: POSTER_FILE, blob: poster }] : []),
    { path: SCENE_FILE, blob: new Blob([JSON.stringify(document)]) },
    { path: 'index.html', blob: new Blob([publishedPage(await template.blob.text(), facts)]) },
  ];
}

export interface Site {
  readonly files: readonly SourceFile[];
  /** They have also been shown as alerts. */
  readonly warnings: readonly string[];
}

/** The viewer and the scene as it is seen. On any static host, they show the scene and need no other host. */
export function siteFiles(workbench: Workbench, { onProgress }: Pick<WorkControl, 'onProgress'> = {}): Promise<Site> {
  return workbench.jobs.run('Making the site', async (context) => {
    const before = workbench.session.getState().alerts;
    const report = (share: number): void => [context.onProgress, onProgress].forEach((each) => each?.(share));
    const files = await makeSite(workbench, { ...context, onProgress: report });
    const added = workbench.session.getState().alerts.filter((alert) => !before.includes(alert));
    return { files, warnings: added.map(({ message }) => message) };
  });
}

/** The same files as a zip. */
export function saveStaticSite(workbench: Workbench): Promise<File> {
  return workbench.jobs.run('Packing the site', async (context) => {
    const [making, zipping] = splitJob(context, [4, 3]);
    const name = `${sceneFileName(workbench.scene)}-site.zip`;
    return new File([await zipFiles(await makeSite(workbench, making), zipping)], name);
  });
}
