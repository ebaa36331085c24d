/** The pieces of Markdown that the generated pages are made of. */
import { posix } from 'node:path';

export const REFERENCE_FOLDER = 'docs/reference';

export const code = (text: string): string => `\`${text}\``;

export function table(header: readonly string[], rows: readonly (readonly string[])[]): string {
  const line = (cells: readonly string[]): string =>
    `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`;
  return [header, header.map(() => '---'), ...rows].map(line).join('\n');
}

/** A comment of the source on one line, with a link in place of each page of the manual that it names. */
export const prose = (comment: string): string =>
  comment
    .replace(/\s+/g, ' ')
    .replace(/`?(docs\/[\w/-]+\.md)`?/g, (_, path: string) => {
      const relative = posix.relative(REFERENCE_FOLDER, path);
      return `[${relative}](${relative})`;
    })
    .trim();

export const generatedPage = (title: string, source: string, blocks: readonly string[]): string =>
  [`# ${title}`, `<!-- "npm run docs" writes this page from ${source}. Change that, and not this. -->`, ...blocks]
    .filter(Boolean)
    .join('\n\n') + '\n';
