import { readdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Rolldown } from 'vite';

export const VIEWER_ENTRY = 'src/viewer/library.ts';

/** The tags by which a built page loads its scripts, and its styles. */
const SCRIPT_TAG = /<script type="module"[^>]*><\/script>|<link rel="modulepreload"[^>]*>/g;
const STYLE_TAG = /<link rel="stylesheet"[^>]*>/g;

/**
 * One chunk for all that the viewer needs before its first frame and shares with the editor. Left alone, the bundler
 * would cut that into dozens by what else uses each module, and every request costs a visitor time.
 */
export function runtimeChunk(): NonNullable<Rolldown.CodeSplittingOptions['groups']>[number] {
  let reached: Set<string> | undefined;
  return {
    debugName: 'runtime',
    name(id, context) {
      if (!reached) {
        reached = new Set([join(process.cwd(), VIEWER_ENTRY).replaceAll('\\', '/')]);
        for (const each of reached)
          for (const imported of context.getModuleInfo(each)?.importedIds ?? []) reached.add(imported);
      }
      return reached.has(id) && !id.includes('/src/viewer/') ? 'runtime' : null;
    },
  };
}

/** Makes `index.html` load either its own tags or the viewer's, as `src/choose-page.ts` decides. */
export async function joinPages(dir: string): Promise<void> {
  const chooser = (await readdir(join(dir, 'assets'))).find((name) => name.startsWith('choose-page-'));
  const [editor, viewer] = await Promise.all(
    ['index.html', 'viewer.html'].map((name) => readFile(join(dir, name), 'utf8')),
  );
  const tags = [
    `<template id="editor-tags">${editor.match(SCRIPT_TAG)!.join('')}</template>`,
    `<template id="viewer-tags">${[STYLE_TAG, SCRIPT_TAG].flatMap((tag) => viewer.match(tag)!).join('')}</template>`,
    `<script type="module" src="./assets/${chooser}"></script>`,
  ];
  await writeFile(join(dir, 'index.html'), editor.replace(SCRIPT_TAG, '').replace('</head>', `${tags.join('')}$&`));
}

/** Of `files`, those that `viewer.html` and `viewer.js` can come to load. A file that another loads is named in its text. */
export async function reachedByViewer(dir: string, files: readonly string[]): Promise<string[]> {
  const byName = new Map(files.map((path) => [path.split('/').at(-1)!, path]));
  const reached = new Set(['viewer.html', 'viewer.js']);
  for (const path of reached) {
    if (!/\.(html|js|css)$/.test(path)) continue;
    for (const [name] of (await readFile(join(dir, path), 'utf8')).matchAll(
      /(?<=[/"'`])[\w.-]+\.(?:js|css|wasm|svg|woff2)\b/g,
    ))
      if (byName.has(name)) reached.add(byName.get(name)!);
  }
  return [...reached, 'licences.txt'].toSorted();
}
