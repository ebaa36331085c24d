/*
 * Lists the packages in the bundles, with their licences. Vite's own `build.license` sees neither workers, nor packages
 * that give only a font or WebAssembly, nor more than one build.
 */
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Plugin } from 'vite';

const LICENCE_NAME = /^(licen[cs]e|copying|notice)/i;
const PACKAGE_FOLDER = /^\0?(.*\/node_modules\/(@[^/]+\/)?[^/]+)\//;

const REPLACING_OCCT = `Tessera uses Open CASCADE Technology through the two files in the app's folder occt/, which you may replace.
Their source is at https://github.com/kovacsv/occt-import-js and https://github.com/Open-Cascade-SAS/OCCT.
Tessera's build has made the script a module, and has put closures in place of its two uses of "new Function".`;

/** What a package carries of another project, and does not name in its own licence. */
const CARRIED: readonly { file: RegExp; title: string; text: () => string }[] = [
  {
    file: /\/basis_transcoder\.wasm/,
    title: 'Basis Universal, by Binomial LLC, in three (Apache-2.0)',
    text: () => standardText('Apache-2.0'),
  },
  {
    file: /\/webp_(enc|dec)\.wasm/,
    title: 'libwebp, in @jsquash/webp (BSD-3-Clause)',
    text: () => read('node_modules/@jsquash/webp/codec/LICENSE.codec.md'),
  },
  {
    file: /\/occt-import-js\.wasm/,
    title: 'Open CASCADE Technology, in occt-import-js (LGPL-2.1)',
    text: () => `${REPLACING_OCCT}\n\n${read('node_modules/occt-import-js/dist/license.occt.txt')}`,
  },
];

interface Manifest {
  readonly name: string;
  readonly version: string;
  readonly license?: string;
  readonly author?: string | { readonly name: string };
}

const read = (path: string): string => readFileSync(path, 'utf8').trim();

/** For a package that names its licence and ships no copy. The wording comes from copies that are at hand. */
function standardText(licence: string | undefined, holder?: string): string {
  if (licence === 'MIT') return read('LICENSE').replace(/^Copyright .*/m, `Copyright (c) ${holder}`);
  if (licence === 'ISC') return read('node_modules/idb/LICENSE').replace(/^Copyright .*/m, `Copyright (c) ${holder}`);
  if (licence === 'Apache-2.0') return read('node_modules/typescript/LICENSE');
  throw new Error(`A package by ${holder} ships no licence text, and none is known for "${licence}".`);
}

function describePackage(folder: string): [title: string, text: string] {
  const { name, version, license, author } = JSON.parse(read(join(folder, 'package.json'))) as Manifest;
  const texts = readdirSync(folder, { withFileTypes: true })
    .filter((entry) => entry.isFile() && LICENCE_NAME.test(entry.name))
    .map((entry) => read(join(folder, entry.name)));
  const holder = (typeof author === 'object' ? author.name : author) ?? `the authors of ${name}`;
  return [`${name} ${version} (${license ?? 'see the text'})`, texts.join('\n\n') || standardText(license, holder)];
}

/** The paths of all that went into any bundle of this process. */
const sources = new Set<string>();

/** For a package's file that is shipped outside the bundles. */
export const noteSource = (path: string): void => void sources.add(path);

/** Belongs in every build, those of workers too. */
export function noteSources(): Plugin {
  return {
    name: 'tessera:note-sources',
    generateBundle(_, bundle) {
      for (const output of Object.values(bundle)) {
        const paths = output.type === 'chunk' ? output.moduleIds : output.originalFileNames;
        for (const path of paths) sources.add(path.startsWith('node_modules/') ? `./${path}` : path);
      }
    },
  };
}

export function licenceList(): string {
  const paths = [...sources];
  const folders = new Set(paths.flatMap((path) => PACKAGE_FOLDER.exec(path)?.[1] ?? []));
  const entries = new Map([
    ...[...folders].filter((folder) => existsSync(join(folder, 'package.json'))).map(describePackage),
    ...CARRIED.filter(({ file }) => paths.some((path) => file.test(path))).map(
      ({ title, text }) => [title, text()] as const,
    ),
  ]);
  const titles = [...entries.keys()].toSorted();
  // Many packages have the very same text, which is given once under all their names.
  const titlesByText = new Map<string, string[]>();
  for (const title of titles) {
    const text = entries.get(title)!;
    titlesByText.set(text, [...(titlesByText.get(text) ?? []), title]);
  }
  return [
    `Tessera\n\n${read('LICENSE')}`,
    `The app, the command line and tessera/fft hold code of these packages, whose source is on npm:\n\n${titles.join('\n')}`,
    ...[...titlesByText].map(([text, names]) => `${names.join('\n')}\n\n${text}`),
  ].join(`\n\n${'='.repeat(80)}\n\n`);
}
