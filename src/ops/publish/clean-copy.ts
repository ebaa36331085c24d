import { readBytes, type Bytes } from '../../formats/bytes/read.ts';
import { FileIndex, type Reference } from '../../formats/file-index.ts';
import { ImageList, imageTypeOf } from '../../formats/mesh/images.ts';
import { withoutMetadata } from '../../formats/picture/without-metadata.ts';
import { SILENT, type ReadContext } from '../../formats/reader.ts';
import { foldCase, folderOf, joinPaths } from '../../formats/source.ts';
import type { SourceFile } from '../../geometry/work/source-file.ts';
import { withReplacements } from '../replaced-images.ts';
import { holdsLocalPath, lastPart } from './local-paths.ts';

/** What was in an asset's files, and is not in the copy for someone else. */
export type Omission =
  /** Files of a zip that no model needs. */
  | 'unrelated files'
  /** Nodes, scenes and textures of a file that are never drawn. */
  | 'undrawn parts'
  /** Textures as they were before a filter. */
  | 'unfiltered textures'
  /** Of a model that is sent as a GLB of its rest pose. */
  | 'animation clips'
  /** All that a point cloud's file holds but its points' places, colours, normals, intensities and classes. */
  | 'survey records'
  | 'picture metadata'
  | 'local paths';

export interface CleanFile extends SourceFile {
  /** The path of the asset's own file that has the same bytes, and so the same hash. */
  readonly sameAs?: string;
}

export interface CleanAsset {
  /** The entry comes first. There are none if nothing of the asset is left. */
  readonly files: readonly CleanFile[];
  readonly omissions: readonly Omission[];
  /** If parts were left out: by a part's id in the original, its id in the copy, or `NO_PART`. */
  readonly newPartIds?: ArrayLike<number>;
}

/** The copy of one model file with its side files, while it is being made. The model file lies at its top. */
export class CleanCopy {
  /** For finding the original side files. */
  readonly context: ReadContext;
  readonly omissions: Set<Omission>;
  /** The pictures that filters have left to stand in for the asset's textures. */
  readonly replacements: readonly SourceFile[];
  /** By their paths in folded case. */
  readonly #placed = new Map<string, { readonly original: SourceFile; readonly copy: SourceFile }>();

  constructor(
    files: readonly SourceFile[],
    replacements: readonly SourceFile[],
    omissions: Set<Omission>,
    options?: ReadContext['options'],
  ) {
    this.context = { ...SILENT, options, files: new FileIndex(files) };
    this.replacements = replacements;
    this.omissions = omissions;
  }

  get sideFiles(): SourceFile[] {
    return Array.from(this.#placed.values(), ({ copy }) => copy);
  }

  /** Returns `cleaned`, and notes the omission if that is not the original. */
  noting<Value>(omission: Omission, original: Value, cleaned: Value): Value {
    if (cleaned !== original) this.omissions.add(omission);
    return cleaned;
  }

  /** A texture as it is drawn, without metadata. Undefined if it is of a kind that is not drawn. */
  async picture(blob: Blob): Promise<Blob | undefined> {
    const bytes = await readBytes(blob);
    if (!imageTypeOf(bytes)) return undefined;
    const list = new ImageList(this.context);
    if (this.replacements.length > 0) await list.add('', bytes);
    const [drawn] = await withReplacements(list.images, this.replacements);
    if (drawn !== list.images[0]) return this.noting('unfiltered textures', blob, new Blob([drawn.bytes as Bytes]));
    const stripped = this.noting('picture metadata', bytes, await withoutMetadata(bytes));
    return stripped === bytes ? blob : new Blob([stripped]);
  }

  /**
   * Adds the side file that `from` names, and returns the path by which the copy of `from`, which lies in `folder`, must
   * name it. A path that leads straight down to the file stays. Any other is cut to the file's name.
   */
  async addSideFile(
    from: SourceFile,
    reference: Reference,
    clean: (file: SourceFile, folder: string) => Promise<Blob | undefined>,
    folder = '',
  ): Promise<string> {
    const original = this.context.files.find(from, reference);
    const leadsDown = !/^[/\\]|:|(^|[/\\])\.\.[/\\]/.test(reference.path);
    const isThere = original && foldCase(original.path) === foldCase(joinPaths(folderOf(from.path), reference.path));
    const wanted = leadsDown && isThere ? reference.path : lastPart(reference.path);
    if (wanted !== reference.path && (!leadsDown || holdsLocalPath(reference.path))) this.omissions.add('local paths');
    if (!original) return wanted;

    for (let number = 1; ; number++) {
      const named = number === 1 ? wanted : `${number}-${lastPart(wanted)}`;
      const path = joinPaths(folder, named);
      const placed = this.#placed.get(foldCase(path));
      if (placed && placed.original !== original) continue;
      const blob = placed ? undefined : await clean(original, folderOf(path));
      if (blob) this.#placed.set(foldCase(path), { original, copy: { path, blob } });
      return named;
    }
  }

  addTexture(from: SourceFile, path: string, folder?: string): Promise<string> {
    return this.addSideFile(from, { path, searchAllFolders: true }, ({ blob }) => this.picture(blob), folder);
  }
}
