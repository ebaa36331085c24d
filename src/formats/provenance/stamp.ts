/** Puts provenance into a file that Tessera has written. Only the file's head is read and replaced. */
import type { Provenance } from '../../geometry/models/provenance.ts';
import { byteString, readBytes } from '../bytes/read.ts';
import { glbOf, readContainer } from '../gltf/container.ts';
import { STL_TITLE_BYTES } from '../stl/layout.ts';
import { commentsOfProvenance } from './comments.ts';
import { creditLine } from './credit-text.ts';
import { gltfWithProvenance, type GltfRoot } from './gltf-asset.ts';

type Stamper = (file: Blob, provenance: Provenance) => Promise<Blob>;

/** Room for the two lines with which a PLY begins. */
const HEAD_BYTES = 64;

/** Adds comments, each after `mark`, below the first `skipped` lines. */
function commenter(mark: string, skipped: number): Stamper {
  return async (file, provenance) => {
    const head = byteString(await readBytes(file, 0, HEAD_BYTES)).split('\n', skipped);
    const at = head.reduce((sum, line) => sum + line.length + 1, 0);
    const lines = commentsOfProvenance(provenance).map((comment) => `${mark} ${comment}\n`);
    return new Blob([file.slice(0, at), ...lines, file.slice(at)], { type: file.type });
  };
}

const stampGlb: Stamper = async (file, provenance) => {
  const { json, binary } = await readContainer(file);
  return glbOf(gltfWithProvenance(json as GltfRoot, provenance), binary);
};

/** The title must not begin with "solid", and an equals sign could announce a colour. */
const stampStl: Stamper = async (file, { credits }) => {
  const line = creditLine(credits).replaceAll('=', ' ');
  if (!line) return file;
  const title = new Uint8Array(STL_TITLE_BYTES).fill(0x20);
  new TextEncoder().encodeInto(`Credit: ${line}`, title);
  return new Blob([title, file.slice(STL_TITLE_BYTES)], { type: file.type });
};

const STAMPERS: Partial<Record<string, Stamper>> = {
  ply: commenter('comment', 2),
  obj: commenter('#', 0),
  glb: stampGlb,
  stl: stampStl,
};

/** `name` is the file's name or its format. One of another format than PLY, OBJ, GLB or STL is returned as it is. */
export async function stamp(file: Blob, name: string, provenance: Provenance | undefined): Promise<Blob> {
  const stamper = STAMPERS[name.split('.').at(-1)!];
  return provenance && stamper ? stamper(file, provenance) : file;
}
