import { refuse } from '../format-error.ts';
import { PlyBody } from '../ply/body.ts';
import { elementOf, propertyOf, readPlyHeader, requireProperties } from '../ply/header.ts';
import { readColumns } from '../ply/rows.ts';
import type { PointList } from './posed.ts';

const [AXES, RGB] = [
  ['x', 'y', 'z'],
  ['red', 'green', 'blue'],
];

/** The vertices of a PLY. Those without colours are grey. */
export async function readPlyPoints(blob: Blob, points: PointList): Promise<void> {
  const header = await readPlyHeader(blob);
  const vertex = elementOf(header, 'vertex') ?? refuse('its header lists no vertices');
  requireProperties(vertex, AXES);
  const white = propertyOf(vertex, RGB[0])?.type === 'uint8' ? 255 : 1;
  for await (const rows of new PlyBody(blob, header).rows(vertex)) {
    const positions = readColumns(rows, AXES, new Float64Array(3 * rows.count));
    const colors = readColumns(rows, RGB, new Float32Array(3 * rows.count).fill(white / 2)).map(
      (value) => value / white,
    );
    for (let at = 0; at < positions.length; at += 3) {
      points.add([...positions.subarray(at, at + 3)], [...colors.subarray(at, at + 3)]);
    }
  }
}
