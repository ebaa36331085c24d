import * as masks from '../../geometry/splats/mask.ts';
import * as mat4 from '../../geometry/maths/mat4.ts';
import { halvesPerRow, LOG_SCALE_RANGE } from '../../geometry/splats/pack-splats.ts';
import { shRotation } from '../../geometry/splats/rotate-sh.ts';
import { colorMatrix, removedBy, type EditStep, type SplatEdits } from '../../geometry/splats/splat-edits.ts';
import { nearestTurn } from '../../geometry/splats/transform-splats.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';
import type { Gpu } from '../gpu/gpu.ts';
import type { BufferHandle } from '../gpu/handle.ts';
import type { Kernel } from '../gpu/kernels.ts';
import type { Recorder } from '../gpu/recorder.ts';
import type { StructFields } from '../gpu/struct-layout.ts';
import type { GpuSplatPage, GpuSplats } from '../splats/gpu-splats.ts';
import { PageCopies } from './page-copies.ts';
import { uploadFor, workgroupsFor, type PlacedPage } from './pages.ts';

/** Splats with their edits baked in, in the stored layout. What no edit touches is shared with the originals. */
export interface EditedSplats {
  readonly sets: readonly GpuSplats[];
  readonly copies: PageCopies;
}

/** With `spare`, an earlier result's copies are written over, which saves allocating them for each frame of a drag. */
export type ApplyEdits = (sets: readonly GpuSplats[], edits: SplatEdits, spare?: PageCopies) => EditedSplats;

type Step = EditStep | { readonly kind: 'remove'; readonly mask: masks.Mask };
type Page = PlacedPage['page'];

const ENTRIES = ['remove', 'crop', 'recolor', 'transform', 'spreadPalette', 'mapSh'] as const;

interface Applying {
  readonly kernels: Readonly<Record<(typeof ENTRIES)[number], Kernel>>;
  readonly recorder: Recorder;
  readonly copies: PageCopies;
  readonly maskBuffer: (mask: masks.Mask | undefined) => BufferHandle;
}

const covered = ({ mask }: Step, { firstBit, count }: Page): number =>
  mask ? masks.size(mask, firstBit, firstBit + count) : count;

const isLinearIdentity = (m: mat4.Mat4): boolean =>
  m.every((value, at) => at >= 12 || Math.abs(value - mat4.IDENTITY[at]) < 1e-9);

/** `turn` of the struct `ShStep`, for a rotation or a reflection. */
export function shTurnOf(turn: mat4.Mat4): Float64Array[] {
  const rotation = shRotation(turn);
  const quadAt = (row: number, quad: number): Float64Array =>
    rotation.subarray(15 * row + 4 * quad, 15 * row + Math.min(15, 4 * quad + 4));
  return Array.from({ length: 60 }, (_, at) => quadAt(at >> 2, at & 3));
}

/** What a step does to rows of SH, if anything. */
function shMapOf(step: Step): StructFields | undefined {
  const colors = step.kind === 'color' ? colorMatrix(step.adjustment) : mat4.IDENTITY;
  const turn = step.kind === 'transform' ? nearestTurn(step.matrix) : mat4.IDENTITY;
  if (isLinearIdentity(colors) && isLinearIdentity(turn)) return undefined;
  return { colors, turn: shTurnOf(turn) };
}

function uniformOf(step: Step, page: Page, origin: vec3.Vec3): StructFields {
  const fromStored = 'matrix' in step ? mat4.multiply(step.matrix, mat4.translation(origin)) : mat4.IDENTITY;
  const plain = { page, matrix: fromStored, isMasked: step.mask !== undefined, isSphere: false, opacity: 1 };
  switch (step.kind) {
    case 'transform':
      return { ...plain, matrix: mat4.multiply(mat4.translation(vec3.scale(origin, -1)), fromStored) };
    case 'color':
      return { ...plain, matrix: colorMatrix(step.adjustment), opacity: step.adjustment.opacity ?? 1 };
    default:
      return { ...plain, isSphere: step.kind === 'crop' && step.shape === 'sphere' };
  }
}

/** A palette serves on while every step treats all its splats alike. Otherwise each splat gets a row of its own. */
function editSh(applying: Applying, set: GpuSplats, steps: readonly Step[], pages: readonly Page[]): GpuSplats {
  const { kernels, recorder, copies, maskBuffer } = applying;
  const whole = { firstBit: pages[0].firstBit, count: set.slotCount };
  const rows = { degree: set.shDegree, wordsPerRow: halvesPerRow(set.shDegree) / 2 };
  const maps = steps.flatMap((step) => {
    const map = set.shDegree > 0 && covered(step, whole) > 0 && shMapOf(step);
    return map ? [{ step, shStep: { ...map, ...rows } }] : [];
  });
  if (maps.length === 0) return set;
  const map = (editedSh: BufferHandle, page: Page, step: Step, shStep: StructFields): void => {
    const bindings = { editedSh, shStep, editStep: uniformOf(step, page, set.origin), stepMask: maskBuffer(step.mask) };
    recorder.dispatch(kernels.mapSh, bindings, workgroupsFor(page.count));
  };

  if (set.hasPalette && maps.every(({ step }) => covered(step, whole) === whole.count)) {
    const storedSh = copies.own(recorder, set.pages[0].storedSh);
    const palette = { firstBit: 0, count: storedSh.size / (4 * rows.wordsPerRow) };
    for (const { step, shStep } of maps) map(storedSh, palette, { ...step, mask: undefined } as Step, shStep);
    return set.withPages(set.pages.map((stored) => ({ ...stored, storedSh })));
  }
  const spread = ({ storedSh: shPalette, storedShapes: editedShapes }: GpuSplatPage, page: Page): BufferHandle => {
    const editedSh = copies.blank(4 * rows.wordsPerRow * page.count);
    const [{ step, shStep }] = maps;
    const bindings = { shPalette, editedShapes, editedSh, shStep, editStep: uniformOf(step, page, set.origin) };
    recorder.dispatch(kernels.spreadPalette, bindings, workgroupsFor(rows.wordsPerRow * page.count));
    return editedSh;
  };
  const edited = set.pages.map((stored, index) => {
    const page = pages[index];
    let storedSh = set.hasPalette ? spread(stored, page) : stored.storedSh;
    for (const { step, shStep } of maps) {
      if (covered(step, page) > 0) map((storedSh = copies.own(recorder, storedSh)), page, step, shStep);
    }
    return { ...stored, storedSh };
  });
  return set.withPages(edited, false);
}

function editSet(applying: Applying, set: GpuSplats, steps: readonly Step[], firstBit: number): GpuSplats {
  const { kernels, recorder, copies, maskBuffer } = applying;
  if (set.pages.length === 0) return set;
  const pages = set.pages.map(({ count }) => ({ count, firstBit: (firstBit += count) - count }));
  const { pages: withSh, hasPalette } = editSh(applying, set, steps, pages);
  const edited = withSh.map((stored, index) => {
    const page = pages[index];
    let { storedCenters, storedShapes } = stored;
    for (const step of steps.filter((each) => covered(each, page) > 0)) {
      storedCenters = copies.own(recorder, storedCenters);
      if (step.kind === 'transform' || step.kind === 'color') storedShapes = copies.own(recorder, storedShapes);
      const bindings = {
        editStep: uniformOf(step, page, set.origin),
        stepMask: maskBuffer(step.mask),
        editedCenters: storedCenters,
        editedShapes: storedShapes,
      };
      recorder.dispatch(kernels[step.kind === 'color' ? 'recolor' : step.kind], bindings, workgroupsFor(page.count));
    }
    return copies.keep({ ...stored, storedCenters, storedShapes });
  });
  return set.withPages(edited, hasPalette);
}

export async function prepareApply(gpu: Gpu): Promise<ApplyEdits> {
  const compiled = await Promise.all(
    ENTRIES.map((entry) => gpu.kernels.compute({ name: 'select/apply', entry, constants: { LOG_SCALE_RANGE } })),
  );
  const kernels = Object.fromEntries(ENTRIES.map((entry, index) => [entry, compiled[index]])) as Applying['kernels'];

  return (sets, edits, spare) => {
    const removed = removedBy(edits);
    const steps: Step[] = removed ? [{ kind: 'remove', mask: removed }, ...edits.steps] : [...edits.steps];
    const copies = new PageCopies(gpu, 'splat edits', spare);
    try {
      return gpu.submit('apply splat edits', (recorder) => {
        const uploaded = new Map<masks.Mask | undefined, BufferHandle>();
        const maskBuffer = (mask: masks.Mask | undefined): BufferHandle => {
          if (!uploaded.has(mask)) uploaded.set(mask, uploadFor(gpu, recorder, (mask ?? masks.empty(0)).words));
          return uploaded.get(mask)!;
        };
        let end = 0;
        const applying = { kernels, recorder, copies, maskBuffer };
        return {
          copies,
          sets: sets.map((set) => editSet(applying, set, steps, (end += set.slotCount) - set.slotCount)),
        };
      });
    } catch (error) {
      copies.release();
      throw error;
    }
  };
}
