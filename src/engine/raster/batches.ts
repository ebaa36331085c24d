/** Sorts placed pieces into few draw calls. None of it depends on the camera, or on where an object stands. */
import type { MaterialOverride } from '../../geometry/looks/material-override.ts';
import * as bounds from '../../geometry/maths/bounds.ts';
import * as mat4 from '../../geometry/maths/mat4.ts';
import type { Primitive } from '../../geometry/meshes/mesh.ts';
import type { GpuMaterial } from './gpu-materials.ts';
import type { GpuMeshes, PlacedPiece } from './gpu-meshes.ts';
import type { Piece } from './packs.ts';

/** Stands in a slot that shows nothing. */
export const EMPTY_SLOT = -1;

/**
 * One instanced draw call over neighbouring pieces of a pack. Each of its instances has a row with a slot for each
 * piece, and a slot names one placement of that piece.
 */
export interface Run {
  /** The first. */
  readonly piece: Piece;
  readonly pieceCount: number;
  readonly elementCount: number;
  readonly instanceCount: number;
  /** Where its rows start in the layout's `slots`. */
  readonly firstSlot: number;
  /** How many instances the layout's earlier runs have. */
  readonly firstInstance: number;
  /** In the model's space. */
  readonly bounds: bounds.Bounds;
}

/** The runs that take the same pipelines and the same material. */
export interface Batch {
  /** One of its primitives. */
  readonly shape: Primitive;
  readonly material: GpuMaterial;
  readonly override: MaterialOverride | undefined;
  readonly mirrored: boolean;
  readonly runs: readonly Run[];
}

export interface Layout {
  readonly batches: readonly Batch[];
  /** Indices into the placed pieces, or `EMPTY_SLOT`. */
  readonly slots: Int32Array;
  /** Beside `slots`, the part of each. */
  readonly slotParts: Uint32Array;
  readonly instanceCount: number;
}

/** A run is culled as a whole, so it stops growing when it is worth a draw call many times over. */
const RUN_ELEMENTS = 2 ** 15;
/** The vertices of an empty slot are still shaded. This many elements of them cost about as much as another call. */
const GAP_ELEMENTS = 2 ** 11;

type Look = Omit<Batch, 'runs'> & { readonly members: number[] };

function looksOf(placed: readonly PlacedPiece[]): Look[] {
  const looks: Look[] = [];
  const known = new Map<MaterialOverride | undefined, Map<GpuMaterial, Look[]>>();
  placed.forEach(({ shape, material, override, modelFromPrimitive }, index) => {
    const mirrored = mat4.determinant(modelFromPrimitive) < 0;
    const byMaterial = known.get(override) ?? known.set(override, new Map()).get(override)!;
    const alike = byMaterial.get(material) ?? byMaterial.set(material, []).get(material)!;
    const look = alike.find(
      (each) => each.mirrored === mirrored && each.shape.kind === shape.kind && !each.shape.strands === !shape.strands,
    );
    if (look) look.members.push(index);
    else alike.push(looks[looks.push({ shape, material, override, mirrored, members: [index] }) - 1]);
  });
  return looks;
}

/** The members from `first` up to `end`, which one run will draw. */
interface Span {
  readonly first: number;
  end: number;
  instanceCount: number;
}

const endOf = ({ geometry: { firstElement = 0, elementCount } }: Piece): number => firstElement + elementCount;

function spansOf(placed: readonly PlacedPiece[], members: readonly number[]): Span[] {
  const spans: Span[] = [];
  let spanElements = 0;
  for (let first = 0, end = 1; first < members.length; first = end++) {
    const piece = placed[members[first]];
    const { geometry, vertices } = piece;
    const most = Math.max(1, Math.floor(RUN_ELEMENTS / geometry.elementCount));
    while (end < members.length && end - first < most && placed[members[end]].geometry === geometry) end++;
    const [span, ownElements] = [spans.at(-1), (end - first) * geometry.elementCount];
    if (span) {
      const [head, tail] = [placed[members[span.first]], placed[members[span.end - 1]]];
      const instanceCount = Math.max(span.instanceCount, end - first);
      const together = instanceCount * (endOf(piece) - (head.geometry.firstElement ?? 0));
      const follows = vertices === head.vertices && piece.ordinal > tail.ordinal;
      if (follows && together <= Math.min(RUN_ELEMENTS, spanElements + ownElements + GAP_ELEMENTS)) {
        [span.end, span.instanceCount, spanElements] = [end, instanceCount, together];
        continue;
      }
    }
    spans.push({ first, end, instanceCount: end - first });
    spanElements = ownElements;
  }
  return spans;
}

function layOut(placed: readonly PlacedPiece[]): Layout {
  const slots: number[] = [];
  let instanceTotal = 0;
  const runOf = (members: readonly number[], { first, end, instanceCount }: Span): Run => {
    const [piece, last] = [placed[members[first]], placed[members[end - 1]]];
    const [pieceCount, firstSlot] = [last.ordinal - piece.ordinal + 1, slots.length];
    for (let i = 0; i < pieceCount * instanceCount; i++) slots.push(EMPTY_SLOT);
    let box = bounds.EMPTY;
    for (let at = first, row = 0; at < end; at++) {
      const { ordinal, geometry, modelFromPrimitive } = placed[members[at]];
      row = at > first && placed[members[at - 1]].ordinal === ordinal ? row + 1 : 0;
      const own = bounds.transform(geometry.bounds, modelFromPrimitive);
      // One box that is not a number would hide the whole run.
      if (!Number.isFinite(own.min[0] + own.min[1] + own.min[2] + own.max[0] + own.max[1] + own.max[2])) continue;
      slots[firstSlot + row * pieceCount + ordinal - piece.ordinal] = members[at];
      box = bounds.union(box, own);
    }
    const elementCount = endOf(last) - (piece.geometry.firstElement ?? 0);
    const firstInstance = instanceTotal;
    instanceTotal += instanceCount;
    return { piece, pieceCount, elementCount, instanceCount, firstSlot, firstInstance, bounds: box };
  };
  const batches = looksOf(placed).map(({ members, ...look }) => ({
    ...look,
    runs: spansOf(placed, members).map((span) => runOf(members, span)),
  }));
  const slotParts = new Uint32Array(slots.length).map((_, i) => (slots[i] === EMPTY_SLOT ? 0 : placed[slots[i]].part));
  return { batches, slots: new Int32Array(slots), slotParts, instanceCount: instanceTotal };
}

const layouts = new WeakMap<readonly PlacedPiece[], Layout>();

/** It has slots for the hidden pieces too, so hiding a part needs no new one. */
export function layoutOf({ placed }: GpuMeshes): Layout {
  return layouts.get(placed) ?? layouts.set(placed, layOut(placed)).get(placed)!;
}

/** The index of the placed piece that a slot shows, or `EMPTY_SLOT`. */
export const shownIn = ({ slots, slotParts }: Layout, { hidden }: GpuMeshes, slot: number): number =>
  hidden?.[slotParts[slot]] ? EMPTY_SLOT : slots[slot];

const shownBatches = new WeakMap<GpuMeshes, readonly Batch[]>();

/** With only the runs that show something. */
export function batchesOf(meshes: GpuMeshes): readonly Batch[] {
  if (shownBatches.has(meshes)) return shownBatches.get(meshes)!;
  const layout = layoutOf(meshes);
  const showsAny = ({ firstSlot, pieceCount, instanceCount }: Run): boolean => {
    for (let slot = firstSlot; slot < firstSlot + pieceCount * instanceCount; slot++)
      if (shownIn(layout, meshes, slot) !== EMPTY_SLOT) return true;
    return false;
  };
  const batches = layout.batches
    .map((batch) => ({ ...batch, runs: batch.runs.filter(showsAny) }))
    .filter(({ runs }) => runs.length > 0);
  return shownBatches.set(meshes, batches).get(meshes)!;
}
