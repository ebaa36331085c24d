/** Names in OBJ and MTL files, which may hold spaces although the format never allowed for them. */
import { ByteWindow } from '../bytes/byte-window.ts';
import { asPlainText, decodeText } from '../bytes/encoding.ts';
import { blankByteOrderMarks } from '../bytes/text-cursor.ts';

const LONGEST_STATEMENT = 4096;

export const withoutComment = (text: string): string => text.replace(/\s#(\s.*)?$/, '').trim();
export const unquote = (text: string): string => text.replace(/^"(.*)"$/, '$1');
export const materialName = (text: string): string => unquote(withoutComment(text)).replace(/\s+/g, ' ').normalize();

/** The rest of an `mtllib` line: several files, or one with spaces in its name. */
export function libraryPaths(text: string): string[] {
  return withoutComment(text.slice(0, LONGEST_STATEMENT))
    .split(/(?<=\.mtl"?)\s+/i)
    .map(unquote)
    .filter((path) => path !== '');
}

/** Finds the `mtllib` lines without parsing the rest. Only keywords and names hold an "m", so the search is quick. */
export async function findLibraries(blob: Blob): Promise<string[]> {
  const text = await asPlainText(blob);
  const paths = new Set<string>();
  const isBlank = (byte: number): boolean => byte === 0x20 || byte === 0x09;
  const window = new ByteWindow(text);
  for (let from = 0; await window.readMore(); from = LONGEST_STATEMENT) {
    const { bytes } = window;
    blankByteOrderMarks(bytes);
    // The end of each piece comes again in the next, where its statements are whole and their lines' starts in view.
    const to = window.reachesEnd ? bytes.length : bytes.length - LONGEST_STATEMENT;
    window.at = Math.max(0, to - LONGEST_STATEMENT);
    for (const letter of [0x6d, 0x4d]) {
      for (let at = bytes.indexOf(letter, from); at >= 0 && at < to; at = bytes.indexOf(letter, at + 1)) {
        let before = at - 1;
        while (isBlank(bytes[before])) before--;
        if (bytes[before] > 0x20 || !/^mtllib\s/i.test(String.fromCharCode(...bytes.subarray(at, at + 7)))) continue;
        const statement = bytes.subarray(at + 6, at + LONGEST_STATEMENT);
        const end = statement.findIndex((byte) => byte === 0x0a || byte === 0x0d);
        const line = decodeText(end < 0 ? statement : statement.subarray(0, end)).trim();
        for (const path of libraryPaths(line)) paths.add(path);
      }
    }
  }
  return [...paths];
}
