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

/** A layout of at least this many pieces is amended while no more than this share of them have changed. */
const FEWEST_AMENDED = 1000;
const AMENDED_SHARE = 1 / 8;

/** A layout that was made from scratch. */
interface Whole {
  readonly placed: readonly PlacedPiece[];
  readonly layout: Layout;
}

type Look = Omit<Batch, 'runs'> & { readonly members: number[] };

function looksOf(placed: readonly PlacedPiece[], chosen: Iterable<number>): Look[] {
  const looks: Look[] = [];
  const known = new Map<MaterialOverride | undefined, Map<GpuMaterial, Look[]>>();
  for (const index of chosen) {
    const { shape, material, override, modelFromPrimitive } = placed[index];
    const mirrored = mat4.determinant(modelFromPrimitive) < 0;
    const byMaterial = known.get(override) ?? known.set(override, new Map()).get(override)!;
    const alike = byMaterial.get(material) ?? byMaterial.set(material, []).get(material)!;
    const look = alike.find(
      (each) => each.mirrored === mirrored && each.shape.kind === shape.kind && !each.shape.strands === !shape.strands,
    );
    if (look) look.members.push(index);
    else alike.push(looks[looks.push({ shape, material, override, mirrored, members: [index] }) - 1]);
  }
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

const NO_LAYOUT: Layout = { batches: [], slots: new Int32Array(), slotParts: new Uint32Array(), instanceCount: 0 };

/** A layout with runs for the chosen pieces after those of `base`. */
function layOut(placed: readonly PlacedPiece[], chosen: Iterable<number>, base: Layout): Layout {
  const looks = looksOf(placed, chosen).map((look) => ({ ...look, spans: spansOf(placed, look.members) }));
  const pieceCountOf = (members: readonly number[], { first, end }: Span): number =>
    placed[members[end - 1]].ordinal - placed[members[first]].ordinal + 1;
  let slotCount = base.slots.length;
  for (const { members, spans } of looks)
    for (const span of spans) slotCount += span.instanceCount * pieceCountOf(members, span);
  const [slots, slotParts] = [new Int32Array(slotCount).fill(EMPTY_SLOT), new Uint32Array(slotCount)];
  slots.set(base.slots);
  slotParts.set(base.slotParts);

  let [nextSlot, nextInstance] = [base.slots.length, base.instanceCount];
  const runOf = (members: readonly number[], span: Span): Run => {
    const { first, end, instanceCount } = span;
    const [piece, pieceCount] = [placed[members[first]], pieceCountOf(members, span)];
    const [firstSlot, firstInstance] = [nextSlot, nextInstance];
    nextSlot += pieceCount * instanceCount;
    nextInstance += instanceCount;
    const min: [number, number, number] = [Infinity, Infinity, Infinity];
    const max: [number, number, number] = [-Infinity, -Infinity, -Infinity];
    for (let at = first, row = 0, previous = -1; at < end; at++) {
      const { ordinal, part, geometry, modelFromPrimitive } = placed[members[at]];
      row = ordinal === previous ? row + 1 : 0;
      previous = ordinal;
      const own = bounds.transform(geometry.bounds, modelFromPrimitive);
      // One box that is not a number would hide the whole run.
      if (!Number.isFinite(own.min[0] + own.min[1] + own.min[2] + own.max[0] + own.max[1] + own.max[2])) continue;
      const slot = firstSlot + row * pieceCount + ordinal - piece.ordinal;
      slots[slot] = members[at];
      slotParts[slot] = part;
      for (let axis = 0; axis < 3; axis++) {
        min[axis] = Math.min(min[axis], own.min[axis]);
        max[axis] = Math.max(max[axis], own.max[axis]);
      }
    }
    const elementCount = endOf(placed[members[end - 1]]) - (piece.geometry.firstElement ?? 0);
    return { piece, pieceCount, elementCount, instanceCount, firstSlot, firstInstance, bounds: { min, max } };
  };
  const batches = looks.map(({ members, spans, ...look }) => ({
    ...look,
    runs: spans.map((span) => runOf(members, span)),
  }));
  return { batches: [...base.batches, ...batches], slots, slotParts, instanceCount: nextInstance };
}

/** Empties the slots of the pieces that differ from those of a whole layout, and gives them runs of their own. */
function amended(whole: Whole, placed: readonly PlacedPiece[]): Layout | undefined {
  if (placed.length !== whole.placed.length) return undefined;
  const changed: number[] = [];
  for (let i = 0; i < placed.length; i++)
    if (placed[i] !== whole.placed[i] && changed.push(i) > AMENDED_SHARE * placed.length) return undefined;
  const slots = whole.layout.slots.slice();
  for (let slot = 0; slot < slots.length; slot++)
    if (slots[slot] !== EMPTY_SLOT && placed[slots[slot]] !== whole.placed[slots[slot]]) slots[slot] = EMPTY_SLOT;
  return layOut(placed, changed, { ...whole.layout, slots });
}

const layouts = new WeakMap<readonly PlacedPiece[], Layout>();
/** The latest one of each family of meshes. */
const wholes = new WeakMap<object, Whole>();

/** It has slots for the hidden pieces too, so hiding a part needs no new one. Moving or colouring a few amends the last. */
export function layoutOf({ placed, family }: GpuMeshes): Layout {
  if (layouts.has(placed)) return layouts.get(placed)!;
  const whole = wholes.get(family);
  let layout = whole && amended(whole, placed);
  if (!layout) {
    layout = layOut(placed, placed.keys(), NO_LAYOUT);
    if (placed.length >= FEWEST_AMENDED) wholes.set(family, { placed, layout });
  }
  return layouts.set(placed, layout).get(placed)!;
}

/** The index of the placed piece that a slot shows, or `EMPTY_SLOT`. */
export const shownIn = ({ slots, slotParts }: Layout, { hidden }: GpuMeshes, slot: number): number =>
  hidden?.[slotParts[slot]] ? EMPTY_SLOT : slots[slot];

/** Visits the pieces that a run shows, each with the number of its instance. */
export function forEachShown(meshes: GpuMeshes, run: Run, visit: (piece: PlacedPiece, row: number) => void): void {
  const layout = layoutOf(meshes);
  for (let slot = 0; slot < run.pieceCount * run.instanceCount; slot++) {
    const index = shownIn(layout, meshes, run.firstSlot + slot);
    if (index !== EMPTY_SLOT) visit(meshes.placed[index], Math.floor(slot / run.pieceCount));
  }
}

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
