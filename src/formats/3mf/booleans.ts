/** Cuts, joins and intersects bodies with manifold-3d, which keeps each face's colours and texture coordinates. */
import type { Manifold, ManifoldToplevel, Mesh } from 'manifold-3d';
import * as bounds from '../../geometry/maths/bounds.ts';
import { localOrigin } from '../../geometry/maths/local-origin.ts';
import * as mat4 from '../../geometry/maths/mat4.ts';
import { reverseWinding, transformPoints } from '../../geometry/meshes/merge-triangles.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';
import { loadManifold } from '../manifold.ts';
import { finishPrimitive } from '../mesh/primitive.ts';
import type { ReadContext } from '../reader.ts';
import type { Operation } from './part.ts';
import { boundsOf, type Patch, type PatchedMesh, type Piece } from './piece.ts';

/** Where a vertex's values start: x, y and z come first. */
const [UV_AT, COLOR_AT, PAINTED_STRIDE] = [3, 5, 8];
/** As a share of the largest coordinate: a few steps of single precision. */
const FLUSH = 2 ** -21;

/** A piece's triangles, with a run for each patch, in the coordinates of the result. */
interface Operand {
  readonly numProp: number;
  readonly vertProperties: Float32Array;
  readonly triVerts: Uint32Array;
  readonly runIndex: Uint32Array;
}

function operandOf({ patches, origin, transform }: Piece, resultOrigin: vec3.Vec3, numProp: number): Operand {
  const matrix = [mat4.translation(vec3.scale(resultOrigin, -1)), transform, mat4.translation(origin)].reduce(
    mat4.multiply,
  );
  const primitives = patches.map(({ primitive }) => primitive);
  const vertProperties = new Float32Array(
    numProp * primitives.reduce((sum, each) => sum + each.positions.length / 3, 0),
  );
  const triVerts = new Uint32Array(primitives.reduce((sum, each) => sum + each.indices.length, 0));
  const runIndex = new Uint32Array(patches.length + 1);
  let first = 0;
  for (const [run, { positions, indices, uvs, colors }] of primitives.entries()) {
    const placed = new Float32Array(positions.length);
    transformPoints(matrix, positions, placed);
    for (let vertex = 0; 3 * vertex < placed.length; vertex++) {
      const at = numProp * (first + vertex);
      for (let i = 0; i < 3; i++) vertProperties[at + i] = placed[3 * vertex + i];
      if (uvs) vertProperties.set(uvs[0].subarray(2 * vertex, 2 * vertex + 2), at + UV_AT);
      if (colors) vertProperties.set(colors.subarray(4 * vertex, 4 * vertex + 3), at + COLOR_AT);
    }
    for (let i = 0; i < indices.length; i++) triVerts[runIndex[run] + i] = first + indices[i];
    runIndex[run + 1] = runIndex[run] + indices.length;
    first += placed.length / 3;
  }
  return { numProp, vertProperties, triVerts, runIndex };
}

/** The coordinates along an axis of the faces that lie across it. */
function levelsOf(
  { vertProperties: values, numProp, triVerts }: Omit<Operand, 'runIndex'>,
  axis: number,
  slack: number,
): Set<number> {
  const levels = new Set<number>();
  const at = (corner: number): number => values[numProp * triVerts[corner] + axis];
  for (let i = 0; i < triVerts.length; i += 3) {
    if (Math.abs(at(i + 1) - at(i)) > slack || Math.abs(at(i + 2) - at(i)) > slack) continue;
    levels
      .add(at(i))
      .add(at(i + 1))
      .add(at(i + 2));
  }
  return levels;
}

/**
 * A pocket that was set flush with a face misses it by a rounding, and would keep a lid of no thickness. This moves each
 * level face into the plane of an earlier operand's that is just beside it. Other vertices stay, since curved surfaces
 * that nearly meet would come to touch along edges.
 */
export function makeFlush(operands: readonly Omit<Operand, 'runIndex'>[]): void {
  let largest = 0;
  for (const { vertProperties: values, numProp } of operands)
    for (let at = 0; at < values.length; at++) if (at % numProp < 3) largest = Math.max(largest, Math.abs(values[at]));
  const slack = FLUSH * largest;
  for (let axis = 0; axis < 3; axis++) {
    const earlier = new Map<number, number>();
    for (const operand of operands) {
      const { vertProperties: values, numProp } = operand;
      const levels = levelsOf(operand, axis, slack);
      for (let at = axis; at < values.length; at += numProp) {
        if (!levels.has(values[at])) continue;
        const cell = Math.round(values[at] / slack);
        const beside = earlier.get(cell) ?? earlier.get(cell - 1) ?? earlier.get(cell + 1);
        if (beside === undefined) earlier.set(cell, values[at]);
        else values[at] = beside;
      }
    }
  }
}

/** Owns the solids of one operation, which live in WebAssembly's memory until they are deleted. */
class Solids {
  readonly patchOfRun = new Map<number, Patch>();
  readonly #module: ManifoldToplevel;
  readonly #made: Manifold[] = [];

  constructor(module: ManifoldToplevel) {
    this.#module = module;
  }

  #own(solid: Manifold): Manifold {
    this.#made.push(solid);
    return solid;
  }

  /** Returns undefined if the triangles enclose no solid, even with their seams closed. */
  from(operand: Operand, patches: readonly Patch[]): Manifold | undefined {
    const firstId = this.#module.Manifold.reserveIDs(patches.length);
    patches.forEach((patch, run) => this.patchOfRun.set(firstId + run, patch));
    const build = (): Manifold | undefined => {
      const runOriginalID = Uint32Array.from(patches, (_, run) => firstId + run);
      const mesh = new this.#module.Mesh({ ...operand, runOriginalID });
      mesh.merge();
      try {
        return this.#own(new this.#module.Manifold(mesh));
      } catch (error) {
        if ((error as { code?: string }).code === 'NotManifold') return undefined;
        throw error;
      }
    };
    const solid = build();
    if (!solid || solid.volume() >= 0) return solid;
    // It is mirrored, or it is inside out, which slicers put right too.
    reverseWinding(operand.triVerts);
    return build();
  }

  /** Where a cutter's own shells overlap, as the letters of a text may, they would cut twice and leave a negative solid. */
  fused(solid: Manifold): Manifold {
    const shells = solid.decompose().map((shell) => this.#own(shell));
    const hasCavity = shells.some((shell) => shell.volume() < 0);
    return shells.length < 2 || hasCavity ? solid : this.apply('union', shells);
  }

  apply(operation: Operation, solids: Manifold[]): Manifold {
    return this.#own(this.#module.Manifold[operation](solids));
  }

  release(): void {
    for (const solid of this.#made) solid.delete();
  }
}

function patchesOf(mesh: Mesh, patchOfRun: ReadonlyMap<number, Patch>, context: ReadContext): Patch[] {
  const { numProp, vertProperties, triVerts, runIndex, runOriginalID } = mesh;
  const vertexCount = vertProperties.length / numProp;
  const column = (start: number, width: number): Float32Array =>
    new Float32Array(width * vertexCount).map(
      (_, i) => vertProperties[numProp * Math.floor(i / width) + start + (i % width)],
    );
  const positions = column(0, 3);
  const uvs = numProp > 3 ? [column(UV_AT, 2)] : undefined;
  const colors = uvs && Uint8Array.from(column(COLOR_AT, 4), (value, i) => (i % 4 === 3 ? 255 : Math.round(value)));

  // Runs that look alike become one patch, so that a plain part with a hole is still one mesh.
  const groups = new Map<unknown, { patch: Patch; runs: Uint32Array[] }>();
  runOriginalID.forEach((id, run) => {
    const patch = patchOfRun.get(id)!;
    const look = patch.texture ?? (patch.primitive.colors ? 'painted' : patch.color);
    if (!groups.has(look)) groups.set(look, { patch, runs: [] });
    groups.get(look)!.runs.push(triVerts.subarray(runIndex[run], runIndex[run + 1]));
  });
  return [...groups.values()].flatMap(({ patch, runs }) => {
    const indices = new Uint32Array(runs.reduce((sum, { length }) => sum + length, 0));
    runs.reduce((at, run) => (indices.set(run, at), at + run.length), 0);
    const own = { uvs: patch.primitive.uvs && uvs, colors: patch.primitive.colors && colors };
    const primitive = finishPrimitive(
      { kind: 'triangles', positions, indices, ...own, material: 0 },
      [0, 0, 0],
      context,
    );
    return primitive ? [{ ...patch, primitive }] : [];
  });
}

/** Applies the other pieces to the first in turn. Where one of them is not a closed solid, it returns that one as `open`. */
export async function combine(
  operation: Operation,
  pieces: readonly Piece[],
  context: ReadContext,
): Promise<PatchedMesh | { open: Piece }> {
  const origin = localOrigin(bounds.corners(boundsOf(pieces[0])).flat());
  const isPainted = pieces.some(({ patches }) => patches.some(({ primitive }) => primitive.uvs ?? primitive.colors));
  const operands = pieces.map((piece) => operandOf(piece, origin, isPainted ? PAINTED_STRIDE : 3));
  makeFlush(operands);
  const solids = new Solids(await loadManifold());
  try {
    const inputs: Manifold[] = [];
    for (const [index, piece] of pieces.entries()) {
      const solid = solids.from(operands[index], piece.patches);
      if (!solid) return { open: piece };
      inputs.push(index === 0 ? solid : solids.fused(solid));
    }
    return { patches: patchesOf(solids.apply(operation, inputs).getMesh(), solids.patchOfRun, context), origin };
  } finally {
    solids.release();
  }
}
