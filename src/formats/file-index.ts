import type { SourceFile } from '../geometry/work/source-file.ts';
import { baseName, foldCase, folderOf, joinPaths } from './source.ts';

function sharedFolders(a: string, b: string): number {
  const [first, second] = [folderOf(a).split('/'), folderOf(b).split('/')];
  const index = first.findIndex((part, i) => part !== second[i]);
  return index < 0 ? first.length : index;
}

/** A file that another one names. */
export interface Reference {
  readonly path: string;
  /**
   * Textures and materials are looked for by name in every folder, since exporters write paths of the author's machine.
   * Data is not: each SOG has a `quats.webp`, and a neighbour's would give a wrong scene rather than an error.
   */
  readonly searchAllFolders?: boolean;
}

/** Finds side files among those that came with a model. It never looks anywhere else. */
export class FileIndex {
  readonly all: readonly SourceFile[];
  readonly #byName = new Map<string, SourceFile[]>();

  constructor(files: readonly SourceFile[]) {
    this.all = files;
    for (const file of files) {
      const name = foldCase(baseName(joinPaths(file.path)));
      const namesakes = this.#byName.get(name);
      if (namesakes) namesakes.push(file);
      else this.#byName.set(name, [file]);
    }
  }

  find(from: SourceFile, reference: Reference): SourceFile | undefined {
    const wanted = joinPaths(folderOf(from.path), reference.path);
    const namesakes = this.#byName.get(foldCase(baseName(wanted))) ?? [];
    const at = (path: string): SourceFile | undefined =>
      namesakes.find((file) => file.path === path) ??
      namesakes.find((file) => foldCase(joinPaths(file.path)) === foldCase(path));
    const found = at(wanted) ?? at(joinPaths(folderOf(from.path), baseName(wanted)));
    if (found || !reference.searchAllFolders) return found;
    return namesakes.toSorted((a, b) => sharedFolders(b.path, wanted) - sharedFolders(a.path, wanted))[0];
  }
}
