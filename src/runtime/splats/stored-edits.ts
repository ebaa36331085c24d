/** Between a node's edits as the document has them and as the engine and the exporters take them. */
import * as mat4 from '../../geometry/maths/mat4.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';
import { encodeMask } from '../../geometry/splats/mask-codec.ts';
import * as masks from '../../geometry/splats/mask.ts';
import { withMasks, type EditStep, type SplatEdits } from '../../geometry/splats/splat-edits.ts';
import type { AssetId, SceneNode } from '../../scene/document.ts';
import {
  SPLAT_EDIT_LIMITS,
  type StoredEdits,
  type StoredMask,
  type StoredStep,
} from '../../scene/schema/splat-edits.ts';
import { fromBase64Url, toBase64Url } from '../../storage/links/fragment.ts';
import type { SceneRuntime } from '../scene-runtime.ts';

const MASK_FILE = 'splats.mask';

/**
 * A document holds a node's separated splats as its first step: a crop of just those to a box that lies beyond every
 * coordinate. So whatever applies the steps leaves them out, and Restore can tell that crop from the user's.
 */
const OUT_OF_REACH = [1, 0, 0, 0, 1, 0, 0, 0, 1, 1e15, 1e15, 1e15];

const isSeparation = (step: StoredStep | undefined): boolean =>
  step?.kind === 'crop' && step.mask !== undefined && step.matrix.every((value, at) => value === OUT_OF_REACH[at]);

/** Where each mask came from, so that an edit which leaves it alone names the same asset again. */
const origins = new WeakMap<masks.Mask, StoredMask>();

export const noteOrigin = (mask: masks.Mask, stored: StoredMask): void => void origins.set(mask, stored);

/** The edit that uses it must follow with no await between, or its asset may be freed as unused. */
function storeMask(runtime: SceneRuntime, mask: masks.Mask): StoredMask {
  const origin = origins.get(mask);
  if (origin) return origin;
  const bytes = encodeMask(mask);
  if (4 * bytes.length <= 3 * SPLAT_EDIT_LIMITS.inlineMaskLength) return toBase64Url(bytes);
  return { asset: runtime.files.add({ entry: MASK_FILE, files: [{ path: MASK_FILE, blob: new Blob([bytes]) }] }) };
}

export async function bytesOf(runtime: SceneRuntime, stored: StoredMask): Promise<Uint8Array> {
  if (typeof stored === 'string') return fromBase64Url(stored);
  return new Uint8Array(await runtime.files.content(stored.asset).files[0].blob.arrayBuffer());
}

export function editsOf({ splatEdits = {} }: SceneNode): SplatEdits<StoredMask> {
  const stored = splatEdits.steps ?? [];
  const separated = isSeparation(stored[0]) ? stored[0].mask : undefined;
  const steps = stored.slice(separated ? 1 : 0).map((step): EditStep<StoredMask> => {
    if (step.kind === 'color') return step;
    const [x, y, z, origin] = [0, 1, 2, 3].map((index) => vec3.at(step.matrix, index));
    return { ...step, matrix: mat4.fromColumns(x, y, z, origin) };
  });
  return { ...splatEdits, separated, steps };
}

/** As `withMasks`, for a conversion that takes time. */
export async function withLoadedMasks<To>(
  edits: SplatEdits<StoredMask>,
  load: (stored: StoredMask) => Promise<To>,
): Promise<SplatEdits<To>> {
  const loaded = new Map<StoredMask, To>();
  const all = [edits.deleted, edits.hidden, edits.locked, edits.separated, ...edits.steps.map(({ mask }) => mask)];
  for (const stored of all) if (stored !== undefined) loaded.set(stored, await load(stored));
  return withMasks(edits, (stored) => loaded.get(stored)!);
}

/** What `editSplats` needs, in a form that can be sent to a worker. */
export const encodedEdits = (runtime: SceneRuntime, node: SceneNode): Promise<SplatEdits<Uint8Array>> =>
  withLoadedMasks(editsOf(node), (stored) => bytesOf(runtime, stored));

/** Leaves out whatever is empty, so that a node whose edits are all taken back has none. */
export function storeEdits(
  runtime: SceneRuntime,
  edits: SplatEdits,
  joined: readonly AssetId[],
): StoredEdits | undefined {
  const some = (mask?: masks.Mask): masks.Mask | undefined => (masks.size(mask) > 0 ? mask : undefined);
  const [deleted, hidden, locked, elsewhere] = [edits.deleted, edits.hidden, edits.locked, edits.separated].map(some);
  const { steps, separated, ...flags } = withMasks(
    { deleted, hidden, locked, separated: elsewhere, steps: edits.steps },
    (mask) => storeMask(runtime, mask),
  );
  const storedSteps = steps.map((step): StoredStep =>
    step.kind === 'color' ? step : { ...step, matrix: step.matrix.filter((_, at) => at % 4 < 3) },
  );
  if (separated) storedSteps.unshift({ kind: 'crop', mask: separated, shape: 'box', matrix: OUT_OF_REACH });
  const parts = Object.entries({ joined: joined.map((asset) => ({ asset })), ...flags, steps: storedSteps }).filter(
    ([, part]) => (Array.isArray(part) ? part.length > 0 : part !== undefined),
  );
  return parts.length > 0 ? (JSON.parse(JSON.stringify(Object.fromEntries(parts))) as StoredEdits) : undefined;
}
