/** The long lists of a 3MF's model, which a team writes in pieces. */
import type { Vec3 } from '../../geometry/maths/vec3.ts';
import { TextBytes } from '../bytes/text-bytes.ts';
import { deflatePiece, type DeflatedPiece } from '../deflate/piece.ts';
import { rowsIn, type Run } from '../mesh/text-pieces.ts';

interface Vertices {
  readonly positions: Float32Array;
  readonly origin: Vec3;
}

interface Triangles {
  readonly corners: Uint32Array;
  /** Each corner's entry in the colour group `paletteId`. */
  readonly entries?: Uint32Array;
  readonly paletteId: number;
}

export type ModelRows = Vertices | Triangles;

const USUAL_ROW_BYTES = 64;

function writeVertices(xml: TextBytes, { positions, origin: [x, y, z] }: Vertices): void {
  for (let at = 0; at < positions.length; at += 3) {
    xml.ascii('<vertex x="').coordinate(positions[at], x);
    xml.ascii('" y="').coordinate(positions[at + 1], y);
    xml.ascii('" z="').coordinate(positions[at + 2], z);
    xml.ascii('"/>\n');
  }
}

function writeTriangles(xml: TextBytes, { corners, entries, paletteId }: Triangles): void {
  for (let at = 0; at < corners.length; at += 3) {
    // The format forbids a triangle that names a vertex twice.
    if (corners[at] === corners[at + 1] || corners[at + 1] === corners[at + 2] || corners[at + 2] === corners[at])
      continue;
    xml.ascii('<triangle v1="').integer(corners[at]);
    xml.ascii('" v2="').integer(corners[at + 1]);
    xml.ascii('" v3="').integer(corners[at + 2]);
    if (entries) {
      xml.ascii('" pid="').integer(paletteId);
      xml.ascii('" p1="').integer(entries[at]);
      xml.ascii('" p2="').integer(entries[at + 1]);
      xml.ascii('" p3="').integer(entries[at + 2]);
    }
    xml.ascii('"/>\n');
  }
}

/** Each string is a line. */
export function deflateRows(runs: readonly Run<ModelRows>[]): Promise<DeflatedPiece> {
  const xml = new TextBytes(USUAL_ROW_BYTES * rowsIn(runs));
  for (const run of runs) {
    if (typeof run === 'string') xml.text(run).ascii('\n');
    else if ('positions' in run) writeVertices(xml, run);
    else writeTriangles(xml, run);
  }
  return deflatePiece({ plain: xml.bytes });
}
