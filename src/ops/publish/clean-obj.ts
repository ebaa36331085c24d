import { asPlainText } from '../../formats/bytes/encoding.ts';
import { parseMap } from '../../formats/obj/maps.ts';
import { parseMtl, texturePaths } from '../../formats/obj/mtl.ts';
import { libraryPaths, materialName, withoutComment } from '../../formats/obj/names.ts';
import type { SourceFile } from '../../geometry/work/source-file.ts';
import type { CleanCopy } from './clean-copy.ts';
import { holdsLocalPath, withoutLocalPath } from './local-paths.ts';
import { rewriteText } from './rewrite-text.ts';

/** Every line but those of plain vertices and faces, which are nearly all of an OBJ. */
const WORDY_LINES = /^[ \t]*[^\svf\d.-].*|#.*/gim;
const ALL_LINES = /^.+/gm;
const MAP_KEYWORD = /^(map_\w+|bump|disp|decal|refl|norm)$/;

const isMap = (keyword: string, rest: string): boolean => texturePaths(new Map([[keyword, rest]])).length > 0;

function statementOf(line: string): { keyword: string; rest: string } {
  const [, keyword, rest] = /^\s*(#|\S*)\s*(.*)/s.exec(line)!;
  return { keyword: keyword.toLowerCase(), rest };
}

/** A comment at the end of a line goes if it holds a path, and the statement before it stays. */
const withoutPathComment = (line: string, copy: CleanCopy): string =>
  line.replace(/\s#\s.*/, (comment) => copy.noting('local paths', comment, holdsLocalPath(comment) ? '' : comment));

/** Some exporters name a material or a group by the path of a file. Two such names must still differ without their folders. */
function renamer(copy: CleanCopy): (name: string) => string {
  const renamed = new Map<string, string>();
  return (name) => {
    if (!holdsLocalPath(name)) return name;
    if (!renamed.has(name)) renamed.set(name, `${renamed.size + 1}-${withoutLocalPath(name)}`);
    return copy.noting('local paths', name, renamed.get(name)!);
  };
}

/** Keeps the materials in `used`, with the maps that are drawn. */
async function cleanMtl(
  file: SourceFile,
  folder: string,
  { used, rename }: { used: ReadonlySet<string>; rename: (name: string) => string },
  copy: CleanCopy,
): Promise<Blob> {
  const definitions = await parseMtl(file.blob);
  // The only material of a file is drawn even if the OBJ never names it.
  const isDrawn = (name: string): boolean => used.has(name) || (used.size === 0 && definitions.size === 1);
  let [isKept, textures] = [true, [] as string[]];
  const text = await asPlainText(file.blob);
  const cleaned = await rewriteText(text, ALL_LINES, async (written) => {
    const line = withoutPathComment(written, copy);
    const { keyword, rest } = statementOf(line);
    if (keyword === 'newmtl') {
      const name = materialName(rest);
      [isKept, textures] = [isDrawn(name), texturePaths(definitions.get(name) ?? new Map())];
      if (isKept && rename(name) !== name) return `newmtl ${rename(name)}`;
    }
    if (!isKept) return '';
    if (!MAP_KEYWORD.test(keyword)) return holdsLocalPath(line) ? copy.noting('local paths', line, '') : line;
    const path = parseMap(withoutComment(rest))?.path;
    if (path === undefined || !textures.includes(path)) return '';
    const named = await copy.addTexture(file, path, folder);
    if (named === path) return line;
    const renamed = withoutComment(rest).replace(path, () => named);
    // Only its path tells a normal map from a bump map, and the telling word may have been in a folder.
    const lostItsRole = isMap(keyword, withoutComment(rest)) && !isMap(keyword, renamed);
    return `${lostItsRole ? 'norm' : line.trim().slice(0, keyword.length)} ${renamed}`;
  });
  return cleaned === text ? file.blob : cleaned;
}

export async function cleanObj(file: SourceFile, copy: CleanCopy): Promise<Blob> {
  const text = await asPlainText(file.blob);
  const materials = { used: new Set<string>(), rename: renamer(copy) };
  const withoutPaths = await rewriteText(text, WORDY_LINES, (written) => {
    const line = withoutPathComment(written, copy);
    const { keyword, rest } = statementOf(line);
    if (keyword === 'usemtl') materials.used.add(materialName(rest));
    if (keyword === 'mtllib' || !holdsLocalPath(line)) return line;
    const name = /^(usemtl|o|g)$/.test(keyword) ? materials.rename(materialName(rest)) : withoutLocalPath(rest);
    return copy.noting('local paths', line, keyword === '#' ? '' : `${keyword} ${name}`);
  });

  // The libraries come second, since what stays of them depends on all the materials that the OBJ uses.
  const cleaned = await rewriteText(withoutPaths, /\bmtllib[ \t].*/gi, async (line) => {
    const [paths, named] = [libraryPaths(statementOf(line).rest), [] as string[]];
    const clean = (library: SourceFile, folder: string): Promise<Blob> => cleanMtl(library, folder, materials, copy);
    for (const path of paths) named.push(await copy.addSideFile(file, { path, searchAllFolders: true }, clean));
    const isSame = named.every((path, index) => path === paths[index]) && !holdsLocalPath(line);
    return isSame ? line : `mtllib ${named.join(' ')}`;
  });
  return cleaned === text ? file.blob : cleaned;
}
