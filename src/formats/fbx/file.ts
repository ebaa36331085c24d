/** An FBX file as bytes or text. three.js's parser trusts every size in it, so they are checked here first. */
import { decodeText } from '../bytes/encoding.ts';
import { byteString, readBytes, viewOf, type Bytes } from '../bytes/read.ts';
import { refuse } from '../format-error.ts';
import {
  checkCount,
  checkFileSize,
  checkInflation,
  maxInflatedBytes,
  MAX_NESTING,
  MAX_SCENE_FILE_BYTES,
  MAX_SCENE_NUMBERS,
} from '../limits.ts';

export interface FbxFile {
  /** For the parser. */
  readonly content: ArrayBuffer | string;
  /** The pictures that it names, whether or not it also holds them. */
  readonly picturePaths: readonly string[];
}

const CUT_OFF = 'it is cut off';
const DAMAGED = 'its records are damaged';
const FIRST_RECORD = 27;
/** The parser stops this far before the end of the file, where it expects a footer. */
const FOOTER_BYTES = 176;
const SCALAR_BYTES: Record<string, number> = { C: 1, Y: 2, I: 4, F: 4, D: 8, L: 8 };
const ELEMENT_BYTES: Record<string, number> = { b: 1, c: 1, i: 4, f: 4, d: 8, l: 8 };
const PATH_RECORD = /^(RelativeFilename|File[nN]ame)$/;

function checkVersion(version: number): void {
  if (version < 7000) refuse('it is older than FBX 2011. Save it again in a newer version, or convert it to GLB');
}

function checkedBinary(bytes: Bytes): FbxFile {
  const view = viewOf(bytes);
  let at = FIRST_RECORD - 4;
  const skip = (length: number): number => ((at += length) > bytes.length ? refuse(CUT_OFF) : at - length);
  const word = (): number => view.getUint32(skip(4), true);
  const take = (length: number): Bytes => bytes.subarray(skip(length), at);
  const version = word();
  checkVersion(version);
  const size = version >= 7500 ? (): number => word() + 2 ** 32 * word() : word;
  const picturePaths: string[] = [];
  let [numbers, inflated] = [0, 0];

  const property = (isPath: boolean): void => {
    const type = byteString(take(1));
    if (type === 'S' || type === 'R') {
      const text = take(word());
      if (isPath) picturePaths.push(new TextDecoder().decode(text));
    } else if (ELEMENT_BYTES[type]) {
      const [count, isPacked, stored] = [word(), word(), word()];
      checkInflation((inflated += count * ELEMENT_BYTES[type]), maxInflatedBytes(bytes.length));
      checkCount((numbers += count), MAX_SCENE_NUMBERS, 'or more numbers');
      // Deflate packs at most 1,032 bytes into one.
      if (isPacked && count * ELEMENT_BYTES[type] > 1032 * stored) refuse(DAMAGED);
      skip(isPacked ? stored : count * ELEMENT_BYTES[type]);
    } else skip(SCALAR_BYTES[type] ?? refuse(DAMAGED));
  };

  /** Returns false for the empty record that ends a list. */
  const record = (depth: number, parent: string): boolean => {
    if (depth > MAX_NESTING) refuse(`its records are more than ${MAX_NESTING} deep`);
    const [end, properties] = [size(), size(), size()];
    const name = byteString(take(take(1)[0]));
    if (end === 0) return false;
    if (end > bytes.length) refuse(CUT_OFF);
    for (let i = 0; i < properties; i++) property(/^(Video|Texture)$/.test(parent) && PATH_RECORD.test(name));
    while (at < end) record(depth + 1, name);
    if (at !== end) refuse(DAMAGED);
    return true;
  };
  while (record(0, ''));

  const content = new Uint8Array(at + FOOTER_BYTES);
  content.set(bytes.subarray(0, at));
  return { content: content.buffer, picturePaths };
}

function checkedText(text: string): FbxFile {
  checkVersion(Number((/FBXVersion: *(\d+)/.exec(text) ?? refuse('it is not an FBX file'))[1]));
  // The parser goes by tabs, which an editor may have changed, so the lines are indented anew.
  let depth = 0;
  const lines = text.split(/[\r\n]+/).map((given) => {
    // It also reads the numbers of a setting only if no spaces stand between them.
    const line = /^\s*P:/.test(given) ? given.trim().replace(/, +(?=[-\d])/g, ',') : given.trim();
    if (line.startsWith('}') && --depth < 0) refuse(DAMAGED);
    const indented = /^([a-z]\w*:|}|")/i.test(line) ? '\t'.repeat(depth) + line : line;
    if (/^\w+:.*{$/.test(line) && ++depth > MAX_NESTING) refuse(`its records are more than ${MAX_NESTING} deep`);
    return indented;
  });
  const content = lines.join('\n');
  if (depth > 0 || !/^Connections:/m.test(content)) refuse(CUT_OFF);
  const paths = content.matchAll(/^\t\t(?:RelativeFilename|File[nN]ame): "(.*\.(?!tak")\w+)"/gm);
  return { content, picturePaths: Array.from(paths, ([, path]) => path) };
}

export async function readFbxFile(blob: Blob): Promise<FbxFile> {
  checkFileSize(blob, MAX_SCENE_FILE_BYTES);
  const bytes = await readBytes(blob);
  const isBinary = byteString(bytes.subarray(0, 18)) === 'Kaydara FBX Binary';
  return isBinary ? checkedBinary(bytes) : checkedText(decodeText(bytes));
}
