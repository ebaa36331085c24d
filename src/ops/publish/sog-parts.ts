import type { SourceFile } from '../../geometry/work/source-file.ts';

/** Parts are only taken for one scene if their folders lie in another. */
export const SOG_PARTS_FOLDER = 'splats';

/** The files of several SOGs as the folders of one scene, which open side by side. The first description comes first. */
export function asSogParts(sogs: readonly (readonly SourceFile[])[]): SourceFile[] {
  const isDescription = ({ path }: SourceFile): number => Number(path === 'meta.json');
  return sogs.flatMap((files, part) =>
    files
      .toSorted((a, b) => isDescription(b) - isDescription(a))
      .map(({ path, blob }) => ({ path: `${SOG_PARTS_FOLDER}/0_${part}/${path}`, blob })),
  );
}
