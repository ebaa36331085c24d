import type { SourceFile } from '../geometry/work/source-file.ts';

/** What the user has chosen about how a file is read. */
export interface ReadOptions {
  /** For STEP and IGES: how far a triangle may lie from the true surface, in millimetres. */
  readonly tolerance?: number;
  /** For `lod-meta.json`: a runtime draws it by view. A reader still gives its finest level. */
  readonly streamed?: true;
}

/** The files of one object in the scene. */
export interface AssetFiles {
  /** For the scene tree. */
  readonly name: string;
  /** The path of the file to open; the others are its side files. */
  readonly entry: string;
  readonly files: readonly SourceFile[];
  readonly options?: ReadOptions;
  /** If it can be streamed: the files of all its levels of detail. `files` are those of the finest. */
  readonly allLevels?: readonly SourceFile[];
  /** A stored scene names it, and must open whole. What would refuse a new file as misleading then only warns. */
  readonly isStored?: boolean;
  readonly isPicture?: boolean;
  /** It lights the scene, and is no object of it. */
  readonly isPanorama?: boolean;
}

export const baseName = (path: string): string => path.slice(path.lastIndexOf('/') + 1);

/** Empty for a file at the top. */
export const folderOf = (path: string): string => path.slice(0, Math.max(0, path.lastIndexOf('/')));

/** In lower case and without the dot. */
export const extensionOf = (path: string): string => /\.([^./]+)$/.exec(path)?.[1].toLowerCase() ?? '';

/** Windows and macOS ignore case, and macOS stores accents as separate characters. */
export const foldCase = (path: string): string => path.normalize('NFC').toLowerCase();

/** Joins paths written with either kind of slash, and resolves `.` and `..` as far as they can be. */
export function joinPaths(...paths: string[]): string {
  const parts: string[] = [];
  for (const part of paths.join('/').split(/[/\\]/)) {
    if (part === '..' && parts.length > 0 && parts.at(-1) !== '..') parts.pop();
    else if (part !== '' && part !== '.') parts.push(part);
  }
  return parts.join('/');
}

/** A whole scene, which only the workbench opens. Browsers and mail programs sometimes add the second extension. */
export const isProjectPath = (path: string): boolean => /\.tessera(\.zip)?$/i.test(path);

/** Names should be percent-encoded, but a bare "%" is common too, so each run of escapes is decoded by itself. */
export function pathOfUri(uri: string): string {
  return uri.replace(/(%[\da-f]{2})+/gi, (escapes) => {
    try {
      return decodeURIComponent(escapes);
    } catch {
      return escapes;
    }
  });
}

export const sourceOfFile = (file: File): SourceFile => ({ path: file.webkitRelativePath || file.name, blob: file });
