import type { SourceFile } from '../../geometry/work/source-file.ts';
import { asPlainText } from '../bytes/encoding.ts';
import { refuse } from '../format-error.ts';
import { provenanceOfComments } from '../provenance/comments.ts';
import type { Contents, ReadContext } from '../reader.ts';
import { splatContents } from '../splat-blocks.ts';
import { isCompressedSplatElement, readCompressedPly } from './compressed-splats.ts';
import { elementOf, readPlyHeader, type PlyHeader } from './header.ts';
import { readMeshPly } from './mesh.ts';
import { isSplatElement, readSplatPly } from './splats.ts';

/** The properties of its vertices tell what a PLY holds. */
async function readBody(file: SourceFile, header: PlyHeader, context: ReadContext): Promise<Contents> {
  const { blob } = file;
  const vertex = elementOf(header, 'vertex') ?? refuse('its header lists no vertices');
  if (isCompressedSplatElement(vertex)) return splatContents(readCompressedPly(blob, header, vertex, context));
  if (isSplatElement(vertex)) return splatContents(readSplatPly(blob, header, vertex, context));
  return { meshes: await readMeshPly(file, header, vertex, context), upAxis: '+y' };
}

export async function readPly(file: SourceFile, context: ReadContext): Promise<Contents> {
  const blob = await asPlainText(file.blob);
  const header = await readPlyHeader(blob);
  return { ...(await readBody({ ...file, blob }, header, context)), provenance: provenanceOfComments(header.comments) };
}
