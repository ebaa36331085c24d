import { findInPackage, isSlicerSettings } from '../../formats/3mf/package.ts';
import { findRoot, readUnzipped3mf } from '../../formats/3mf/read.ts';
import { attributesOf } from '../../formats/3mf/xml.ts';
import { asPlainText } from '../../formats/bytes/encoding.ts';
import { FileIndex } from '../../formats/file-index.ts';
import { SILENT } from '../../formats/reader.ts';
import { baseName, foldCase, joinPaths, pathOfUri } from '../../formats/source.ts';
import { listZip } from '../../formats/zip/directory.ts';
import { unzipAll } from '../../formats/zip/unzip.ts';
import { writeZip } from '../../formats/zip/write-zip.ts';
import type { SourceFile } from '../../geometry/work/source-file.ts';
import { isClutter } from '../group-files.ts';
import { outlineOf, placedObjects, withOnly, type Outline } from './3mf-objects.ts';
import type { CleanCopy } from './clean-copy.ts';
import { withoutLocalPath } from './local-paths.ts';
import { rewriteText } from './rewrite-text.ts';

const STRUCTURE = /(\.model|\.rels|^\[Content_Types\]\.xml)$/i;
/** Every tag but those that make up nearly all of a mesh, with the text that follows it. */
const WORDY_TAGS = /<(?!(\w+:)?(vertex|triangle|tex2coord|color)\b)[^<]*/g;
/** The text of an element or a comment, and the attributes that hold free text. The others name parts of the package. */
const FREE_TEXT =
  /(?<=\s(?:name|value|partnumber)\s*=\s*")[^"]*|(?<=\s(?:name|value|partnumber)\s*=\s*')[^']*|(?<=^<!--).*(?=-->)|(?<=^<!\[CDATA\[).*(?=\]\]>)|(?<=>)[^>]+$/gs;
const TEXTURE_TAG = /^<(\w+:)?texture2d\s/;

const nameKey = (path: string): string => foldCase(baseName(joinPaths(pathOfUri(path))));

/** The same files, less the objects that are not on the build plate and what a slicer's settings say of them. */
async function withoutUnplaced(files: readonly SourceFile[]): Promise<SourceFile[]> {
  const outlines = new Map<SourceFile | undefined, Outline>();
  for (const file of files) outlines.set(file, await outlineOf(file));
  const context = { ...SILENT, files: new FileIndex(files) };
  const root = outlines.get(await findRoot(context))!;
  const placed = placedObjects(root, (path) => outlines.get(findInPackage(context, path)));
  const placedIds = new Set(root.objects.filter((object) => placed.has(object)).map(({ id }) => id));
  return Array.from(outlines.values(), (outline) => {
    const { path } = outline.file;
    const blob = withOnly(outline, (object) =>
      isSlicerSettings(path) ? placedIds.has(object.id) : placed.has(object),
    );
    return { path, blob };
  });
}

/** Only its triangles tell which textures an object has, so this reads the whole model. */
async function drawnTextures(texts: readonly SourceFile[], textures: readonly SourceFile[]): Promise<SourceFile[]> {
  const { meshes } = await readUnzipped3mf([...texts, ...textures], { ...SILENT, isStored: true });
  const drawn = new Set(meshes?.images.map(({ name }) => nameKey(name)));
  return textures.filter(({ path }) => drawn.has(nameKey(path)));
}

/**
 * Keeps the objects on a 3MF's build plate, their textures, and the slicer's list of which parts are holes. Slicers also store
 * pictures, G-code, attachments and the printer's settings there, with its address and key, and the path that each part came from.
 */
export async function clean3mf({ blob: zip }: SourceFile, copy: CleanCopy): Promise<Blob> {
  const entries = await listZip(zip);
  const wanted = entries.filter(({ path }) => !isClutter(path));
  const textureNames = new Set<string>();
  const cleanTag = (tag: string): string => {
    if (TEXTURE_TAG.test(tag)) textureNames.add(nameKey(attributesOf(tag).path ?? ''));
    return copy.noting('local paths', tag, tag.replace(FREE_TEXT, withoutLocalPath));
  };

  const isText = ({ path }: { path: string }): boolean => STRUCTURE.test(path) || isSlicerSettings(path);
  const texts: SourceFile[] = [];
  for (const { path, blob } of await unzipAll(zip, wanted.filter(isText)))
    texts.push({ path, blob: await asPlainText(blob) });
  const placed = await withoutUnplaced(texts);
  const lostObjects = placed.some(({ blob }, index) => blob !== texts[index].blob);
  if (lostObjects) copy.omissions.add('undrawn parts');

  const kept: SourceFile[] = [];
  let isSame = !lostObjects;
  for (const { path, blob } of placed) {
    const cleaned = await rewriteText(blob, WORDY_TAGS, cleanTag, ['<']);
    kept.push({ path, blob: cleaned });
    isSame &&= cleaned === blob;
  }
  const named = wanted.filter((entry) => !isText(entry) && textureNames.has(nameKey(entry.path)));
  const textures = await unzipAll(zip, named);
  for (const { path, blob } of lostObjects && named.length > 0 ? await drawnTextures(kept, textures) : textures) {
    const cleaned = await copy.picture(blob);
    if (cleaned) kept.push({ path, blob: cleaned });
    isSame &&= cleaned === blob;
  }
  if (kept.length < entries.length) copy.omissions.add('unrelated files');
  return isSame && kept.length === entries.length ? zip : writeZip(kept, { deflate: true });
}
