import { createHash } from 'node:crypto';
import { readdir, readFile, writeFile } from 'node:fs/promises';
import { join, relative, sep } from 'node:path';
import { transformWithOxc } from 'vite';
import { reachedByViewer } from './viewer-files.ts';

const VIEWER_LIST = 'viewer-files.json';
const WORKER_SOURCE = 'src/service-worker.ts';

/**
 * The command line's page, the libraries that the benchmark compares with, and the large CAD decoder. The service worker
 * keeps that from its first use, and a static site never needs it, since it holds CAD parts as meshes.
 */
const NOT_LISTED = /^headless\.html$|peer|^occt\//;

/** Lists the viewer's files for a static site to copy, names the build in its page, and writes the service worker. */
export async function writeAppFiles(dir: string): Promise<void> {
  const entries = await readdir(dir, { recursive: true, withFileTypes: true });
  const built = entries
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => relative(dir, join(parentPath, name)).replaceAll(sep, '/'));
  const files = [...built.filter((path) => !NOT_LISTED.test(path)), VIEWER_LIST].toSorted();
  await writeFile(join(dir, VIEWER_LIST), JSON.stringify(await reachedByViewer(dir, files)));

  const page = await readFile(join(dir, 'index.html'), 'utf8');
  const build = { id: createHash('sha256').update(files.join()).update(page).digest('hex').slice(0, 16), files };
  await writeFile(
    join(dir, 'index.html'),
    page.replace('</head>', `<meta name="tessera-build" content="${build.id}">$&`),
  );
  const { code } = await transformWithOxc(await readFile(WORKER_SOURCE, 'utf8'), WORKER_SOURCE);
  await writeFile(join(dir, 'service-worker.js'), `const TESSERA_BUILD = ${JSON.stringify(build)};\n${code}`);
}
