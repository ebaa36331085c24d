import { isSlicerSettings } from '../../formats/3mf/package.ts';
import { asPlainText } from '../../formats/bytes/encoding.ts';
import { baseName, foldCase, joinPaths, pathOfUri, type SourceFile } from '../../formats/source.ts';
import { listZip } from '../../formats/zip/directory.ts';
import { writeZip } from '../../formats/zip/write-zip.ts';
import { isClutter } from '../group-files.ts';
import type { CleanCopy } from './clean-copy.ts';
import { withoutLocalPath } from './local-paths.ts';
import { rewriteText } from './rewrite-text.ts';
import { unzipAll } from './unpack.ts';

const STRUCTURE = /(\.model|\.rels|^\[Content_Types\]\.xml)$/i;
/** Every tag but those that make up nearly all of a mesh, with the text that follows it. */
const WORDY_TAGS = /<(?!(\w+:)?(vertex|triangle|tex2coord|color)\b)[^<]*/g;
/** The text of an element or a comment, and the attributes that hold free text. The others name parts of the package. */
const FREE_TEXT =
  /(?<=\s(?:name|value|partnumber)\s*=\s*")[^"]*|(?<=\s(?:name|value|partnumber)\s*=\s*')[^']*|(?<=^<!--).*(?=-->)|(?<=>)[^>]+$/gs;
const TEXTURE_PATH = /^<(?:\w+:)?texture2d\s[^>]*?\bpath\s*=\s*(["'])(.*?)\1/s;

const nameKey = (path: string): string => foldCase(baseName(joinPaths(pathOfUri(path))));

/**
 * Keeps a 3MF's models, their textures, and the slicer's list of which parts are holes. Slicers also store pictures, G-code,
 * attachments and the printer's settings there, with its address and key, and the path that each part came from.
 */
export async function clean3mf({ blob: zip }: SourceFile, copy: CleanCopy): Promise<Blob> {
  const entries = await listZip(zip);
  const wanted = entries.filter(({ path }) => !isClutter(path));
  const textureNames = new Set<string>();
  const cleanTag = (tag: string): string => {
    const texture = TEXTURE_PATH.exec(tag)?.[2];
    if (texture) textureNames.add(nameKey(texture));
    return copy.noting('local paths', tag, tag.replace(FREE_TEXT, withoutLocalPath));
  };

  const kept: SourceFile[] = [];
  let isSame = true;
  const isText = ({ path }: { path: string }): boolean => STRUCTURE.test(path) || isSlicerSettings(path);
  for (const { path, blob } of await unzipAll(zip, wanted.filter(isText))) {
    const text = await asPlainText(blob);
    const cleaned = await rewriteText(text, WORDY_TAGS, cleanTag, ['<']);
    kept.push({ path, blob: cleaned === text ? blob : cleaned });
    isSame &&= cleaned === text;
  }
  const textures = wanted.filter((entry) => !isText(entry) && textureNames.has(nameKey(entry.path)));
  for (const { path, blob } of await unzipAll(zip, textures)) {
    const cleaned = await copy.picture(blob);
    if (cleaned) kept.push({ path, blob: cleaned });
    isSame &&= cleaned === blob;
  }
  if (kept.length < entries.length) copy.omissions.add('unrelated files');
  return isSame && kept.length === entries.length ? zip : writeZip(kept, { deflate: true });
}
