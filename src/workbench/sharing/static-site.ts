import { z } from 'zod';
import type { SourceFile } from '../../geometry/work/source-file.ts';
import { splitJob, withName } from '../../runtime/jobs.ts';
import { sceneFileName, sceneTitle } from '../../scene/title.ts';
import { download } from '../../runtime/downloads/download.ts';
import { formatFragment, viewOnlyLink } from '../../storage/links/fragment.ts';
import { packDocument } from '../../storage/links/packed-document.ts';
import { appFileUrl, SITE_SCENE } from '../documents/address.ts';
import { blobPath, warnOfMissing, zipFiles } from '../documents/project.ts';
import type { Workbench } from '../workbench.ts';
import { prepareCopy, type PreparedFiles } from './prepare.ts';

/** The build writes it. */
const APP_FILES = 'app-files.json';

async function fetchApp(signal: AbortSignal): Promise<SourceFile[]> {
  const get = (path: string): Promise<Blob> =>
    download(appFileUrl(path), { signal }).catch((error: unknown) => Promise.reject(withName(path, error)));
  const paths = z
    .array(z.string())
    .safeParse(await new Response(await get(APP_FILES)).json().catch(() => undefined)).data;
  if (!paths) throw new Error('A site can only be made from the built app, not from the development server.');
  return Promise.all(paths.map(async (path) => ({ path, blob: await get(path) })));
}

async function pageShowing(page: Blob, fragment: string, title: string): Promise<Blob> {
  const html = new DOMParser().parseFromString(await page.text(), 'text/html');
  html.title = title;
  for (const unwanted of html.querySelectorAll(`link[rel=manifest], meta[name=${SITE_SCENE}]`)) unwanted.remove();
  html.head.append(Object.assign(html.createElement('meta'), { name: SITE_SCENE, content: fragment }));
  return new Blob([`<!doctype html>\n${html.documentElement.outerHTML}\n`]);
}

/** A zip of the app and of the scene as it is seen. Unpacked on any static host, it shows the scene view-only and needs no other. */
export function saveStaticSite(workbench: Workbench, known?: PreparedFiles): Promise<File> {
  return workbench.jobs.run('Packing the site', async (context) => {
    const [preparing, fetching, zipping] = splitJob(context, [3, 1, 3]);
    const { document, blobs, missing } = await prepareCopy(
      workbench,
      { viewOnly: true, packsAll: true, known },
      preparing,
    );
    warnOfMissing(workbench, missing, 'site');
    const packed = await packDocument(document);
    const fragment = viewOnlyLink(formatFragment({ packed }));

    const files = [...blobs].map(([sha256, blob]) => ({ path: blobPath(sha256), blob }));
    for (const { path, blob } of await fetchApp(context.signal)) {
      files.push({
        path,
        blob: path === 'index.html' ? await pageShowing(blob, fragment, sceneTitle(document)) : blob,
      });
    }
    fetching.onProgress(1);
    return new File([await zipFiles(files, zipping)], `${sceneFileName(document)}-site.zip`);
  });
}
