/** Finds the objects of a 3MF that no build item leads to, without parsing its meshes. */
import { attributesOf, underAnyPrefix, type Attributes } from '../../formats/3mf/xml.ts';
import type { SourceFile } from '../../geometry/work/source-file.ts';
import { rewriteText } from './rewrite-text.ts';

/** The tags that define and place objects, and the two ends of a comment. */
const OUTLINE_TAGS = /<!--|-->|<\/?(\w+:)?(object|item|component|booleanshape|boolean)(?![\w:])[^<]*/g;

interface ObjectText {
  readonly id: number;
  /** Where its element begins in the file, and where it ends. */
  readonly start: number;
  end: number;
  /** Its components and operands. */
  readonly uses: Attributes[];
}

/** Of a model, or of a slicer's settings, which have an element for each object too. */
export interface Outline {
  readonly file: SourceFile;
  readonly objects: readonly ObjectText[];
  readonly build: readonly Attributes[];
}

export async function outlineOf(file: SourceFile): Promise<Outline> {
  const [objects, build] = [[] as ObjectText[], [] as Attributes[]];
  let isInComment = false;
  const note = (tag: string, start: number): string => {
    if (isInComment || tag === '<!--' || tag === '-->') {
      isInComment = !tag.includes('-->');
      return tag;
    }
    const [, slash, name] = /^<(\/?)(?:\w+:)?(\w+)/.exec(tag)!;
    const object = objects.at(-1);
    if (slash) {
      if (name === 'object' && object) object.end = start + tag.indexOf('>') + 1;
    } else if (name === 'object') objects.push({ id: Number(attributesOf(tag).id), start, end: start, uses: [] });
    else (name === 'item' ? build : object?.uses)?.push(attributesOf(tag));
    return tag;
  };
  await rewriteText(file.blob, OUTLINE_TAGS, note, ['<']);
  return { file, objects, build };
}

/** The objects that the root's build places, directly or through others. `find` gives the model at a path. */
export function placedObjects(root: Outline, find: (path: string) => Outline | undefined): Set<ObjectText> {
  const placed = new Set<ObjectText>();
  const objectsById = new Map<Outline, Map<number, ObjectText>>();
  const uses = root.build.map((use) => ({ use, from: root }));
  for (const { use, from } of uses) {
    const path = underAnyPrefix(use, 'path');
    const part = path ? find(path) : from;
    if (!part) continue;
    if (!objectsById.has(part)) objectsById.set(part, new Map(part.objects.map((each) => [each.id, each])));
    const object = objectsById.get(part)!.get(Number(use.objectid));
    if (!object || placed.has(object)) continue;
    placed.add(object);
    for (const inner of object.uses) uses.push({ use: inner, from: part });
  }
  return placed;
}

/** The file with only the objects that are kept. It is the file's own blob if those are all. */
export function withOnly({ file: { blob }, objects }: Outline, isKept: (object: ObjectText) => boolean): Blob {
  const cut = objects.filter((object) => !isKept(object));
  if (cut.length === 0) return blob;
  return new Blob([0, ...cut.map(({ end }) => end)].map((from, index) => blob.slice(from, cut[index]?.start)));
}
