import * as mat4 from '../../geometry/maths/mat4.ts';
import { NO_PART, PartList } from '../../geometry/models/parts.ts';
import { WHITE_MATERIAL } from '../mesh/primitive.ts';
import type { Contents } from '../reader.ts';
import type { CloudPiece } from './cloud-builder.ts';

/** One cloud of a file. It becomes a part. */
export interface Scan {
  readonly pieces: readonly CloudPiece[];
  readonly name?: string;
  readonly modelFromScan?: mat4.Mat4;
}

export function cloudContents(scans: readonly Scan[]): Contents {
  const parts = new PartList();
  const placed = scans.flatMap(({ pieces, name, modelFromScan = mat4.IDENTITY }) => {
    const part = parts.add(name, NO_PART, { modelFromPart: modelFromScan });
    return pieces.map(({ origin }) => ({
      part,
      modelFromPrimitive: mat4.multiply(modelFromScan, mat4.translation(origin)),
    }));
  });
  return {
    meshes: {
      parts: parts.finish(),
      primitives: scans.flatMap(({ pieces }) => pieces.map(({ primitive }) => primitive)),
      placements: placed.map((each, primitive) => ({ ...each, primitive })),
      materials: [WHITE_MATERIAL],
      images: [],
    },
    upAxis: '+z',
  };
}
