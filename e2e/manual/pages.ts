import { readdirSync, readFileSync } from 'node:fs';
import { join, sep } from 'node:path';

export const ROOT = join(import.meta.dirname, '../..');

export interface Block {
  readonly language: string;
  readonly code: string;
  /** Of its section: "docs/reference/cli.md#render". */
  readonly address: string;
}

export interface ManualPage {
  readonly path: string;
  readonly anchors: string[];
  readonly links: string[];
  readonly blocks: Block[];
}

/** As GitHub makes them. */
const anchorOf = (heading: string) =>
  heading
    .toLowerCase()
    .replace(/[^\p{L}\p{N} _-]/gu, '')
    .replaceAll(' ', '-');

export function parsePage(path: string, markdown: string): ManualPage {
  const page: ManualPage = { path, anchors: [], links: [], blocks: [] };
  const parts =
    /^ *(?<fence>`{3,}|~{3,})(?<language>.*)\n(?<code>[^]*?)^ *\k<fence>$|^#+ (?<heading>.*)|\]\((?<link>[^)]*)\)/gm;
  for (const { groups } of markdown.matchAll(parts)) {
    const { language, code, heading, link } = groups;
    if (heading !== undefined) page.anchors.push(anchorOf(heading));
    else if (link !== undefined) page.links.push(link);
    else page.blocks.push({ language, code, address: `${path}#${page.anchors.at(-1)}` });
  }
  return page;
}

const docs = readdirSync(join(ROOT, 'docs'), { recursive: true, encoding: 'utf8' }).filter((name) =>
  name.endsWith('.md'),
);

export const PAGES = ['README.md', ...docs.map((name) => `docs/${name.replaceAll(sep, '/')}`).toSorted()].map((path) =>
  parsePage(path, readFileSync(join(ROOT, path), 'utf8')),
);

export const BLOCKS = PAGES.flatMap(({ blocks }) => blocks);

export const blocksIn = (language: string): Block[] => BLOCKS.filter((block) => block.language === language);

/** All that a section shows in one language. */
export function codeAt(address: string, language: string): string {
  const blocks = blocksIn(language).filter((block) => block.address === address);
  if (blocks.length === 0) throw new Error(`The manual has no ${language} at ${address}.`);
  return blocks.map(({ code }) => code).join('');
}

/** Pairs of what a sample says and what runs instead. */
export type Changes = readonly (readonly [string | RegExp, string])[];

export const changed = (code: string, changes: Changes): string =>
  changes.reduce((text, [from, to]) => text.replaceAll(from, to), code);

/** On a hardware GPU, samples keep their sizes and counts. */
export const onSoftware = (changes: Changes): Changes => (process.env.TESSERA_GPU === 'hardware' ? [] : changes);
