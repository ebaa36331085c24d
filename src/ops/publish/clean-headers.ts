/** The formats whose only free text is in a header. */
import { asPlainText } from '../../formats/bytes/encoding.ts';
import { byteString, readBytes } from '../../formats/bytes/read.ts';
import { isExr, readExrLayout } from '../../formats/exr/layout.ts';
import { readPlyHeader, textureFiles } from '../../formats/ply/header.ts';
import { STL_TITLE_BYTES } from '../../formats/stl/layout.ts';
import { textOfStl } from '../../formats/stl/read.ts';
import type { SourceFile } from '../../geometry/work/source-file.ts';
import type { CleanCopy } from './clean-copy.ts';
import { holdsLocalPath, withoutLocalPath } from './local-paths.ts';
import { rewriteText } from './rewrite-text.ts';

const HAIR_NOTE = [40, 128] as const;
const MAX_HDR_HEADER_BYTES = 65_536;
/** Materialise Magics keeps the part's colour in an STL's title. */
const STL_COLOR = /COLOR=.{4}/s;

/** Returns undefined if nothing changes. */
async function withHeader(
  blob: Blob,
  bytes: number,
  clean: (header: Blob) => Promise<Blob>,
): Promise<Blob | undefined> {
  const header = blob.slice(0, bytes);
  const cleaned = await clean(header);
  return cleaned === header ? undefined : new Blob([cleaned, blob.slice(bytes)]);
}

/** Blanks a field of a fixed length if it holds a path, all but a match of `needed`. */
async function withoutPathIn(blob: Blob, [start, end]: readonly number[], needed?: RegExp): Promise<Blob> {
  const field = await readBytes(blob, start, end - start);
  const text = byteString(field);
  if (!holdsLocalPath(text.replace(needed ?? '', ''))) return blob;
  const { index = 0, 0: kept = '' } = needed?.exec(text) ?? {};
  const blanked = field.map((byte, at) => (at >= index && at < index + kept.length ? byte : 0x20));
  return new Blob([blob.slice(0, start), blanked, blob.slice(end)]);
}

export async function cleanPly(file: SourceFile, copy: CleanCopy): Promise<Blob> {
  const text = await asPlainText(file.blob);
  const header = await readPlyHeader(text);
  const rewrite = async (line: string): Promise<string> => {
    const [path] = textureFiles({ ...header, comments: [line.trim().replace(/^\S+\s+/, '')] });
    if (path === undefined) return holdsLocalPath(line) ? copy.noting('local paths', line, 'comment') : line;
    const named = await copy.addTexture(file, path);
    return named === path ? line : `comment TextureFile ${named}`;
  };
  return (await withHeader(text, header.bytes, (head) => rewriteText(head, /^.+/gm, rewrite))) ?? file.blob;
}

export async function cleanStl({ blob }: SourceFile, copy: CleanCopy): Promise<Blob> {
  const text = await textOfStl(blob);
  if (!text) return copy.noting('local paths', blob, await withoutPathIn(blob, [0, STL_TITLE_BYTES], STL_COLOR));
  // A whole file may stand on one line, so the name ends at the first facet.
  const cleaned = await rewriteText(text, /(?<=solid[ \t]).*?(?=\sfacet\s|$)/gim, withoutLocalPath);
  return cleaned === text ? blob : copy.noting('local paths', blob, cleaned);
}

export const cleanHair = async ({ blob }: SourceFile, copy: CleanCopy): Promise<Blob> =>
  copy.noting('local paths', blob, await withoutPathIn(blob, HAIR_NOTE));

/** An OpenEXR header may hold an owner, comments, a position and a preview. */
export const cleanPanorama = async (file: SourceFile, copy: CleanCopy): Promise<Blob> =>
  (await isExr(file.blob))
    ? copy.noting('picture metadata', file.blob, (await readExrLayout(file.blob)).bare)
    : cleanHdr(file, copy);

/** The header of a Radiance picture may list the commands that made it, the date, the owner and the place. */
async function cleanHdr({ blob }: SourceFile, copy: CleanCopy): Promise<Blob> {
  const bytes = byteString(await readBytes(blob, 0, MAX_HDR_HEADER_BYTES)).search(/\n\r?\n/) + 1;
  const strip = (header: Blob): Promise<Blob> =>
    rewriteText(header, /^(?!#\?|(FORMAT|EXPOSURE|GAMMA|PRIMARIES|COLORCORR)=).+\r?\n/gm, () => '');
  return copy.noting('picture metadata', blob, (await withHeader(blob, bytes, strip)) ?? blob);
}
