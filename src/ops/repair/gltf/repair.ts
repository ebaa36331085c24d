/** A glTF is mended at rest and within its own file, so that it keeps its clips, skins, morphs, attributes and extras. */
import { leadersOf } from '../../../formats/gltf/draft/hierarchy.ts';
import * as mat4 from '../../../geometry/maths/mat4.ts';
import { FAULT_KINDS } from '../../../geometry/meshes/faults.ts';
import type { Model } from '../../../geometry/models/model.ts';
import type { PartId } from '../../../geometry/models/parts.ts';
import type { GltfFile } from '../../gltf-export/gltf-edit.ts';
import {
  isUnchanged,
  mendModel,
  recount,
  type MendOptions,
  type RepairFigures,
  type RepairWork,
} from '../repair-model.ts';
import type { GroupOf } from '../source.ts';
import { reopened, rewriteGltf, type Rewriting, type Rewritten } from './rewrite.ts';

export interface RepairedGltf {
  readonly figures: RepairFigures;
  /** Absent if nothing changed. */
  readonly result?: Rewritten;
  readonly warnings: readonly string[];
}

const APART =
  'Parts that a clip moves apart were mended one by one, so that each stays whole. A still copy would unite them.';

/** Parts that always move together get the same name. Uniting a wheel with its axle would leave a hole in both once it turns. */
function groupsByMotion({ source: { json }, model }: GltfFile): GroupOf {
  const leaders = leadersOf(json);
  return (part) => {
    const { node = -1 } = model.parts[part];
    const skin = json.skins?.[json.nodes![node]?.skin ?? -1];
    return skin ? `joints ${String(skin.joints)}` : `node ${leaders[node] ?? -1}`;
  };
}

/** `whole` is the file's model at rest, with the `edits` applied and its hidden parts revealed. */
export async function repairGltf(
  file: GltfFile,
  whole: Model,
  work: RepairWork,
  { edits, isWanted = () => true, seen, onProgress }: MendOptions & Pick<Rewriting, 'edits'>,
): Promise<RepairedGltf> {
  // A part that is scaled to nothing at rest has no faults to find, and a clip may grow it.
  const flat = new Set(
    whole.placements.flatMap((each) => (mat4.determinant(each.modelFromPrimitive) ? [] : each.part)),
  );
  const isMended = (part: PartId): boolean => isWanted(part) && !flat.has(part);
  const groupOf = groupsByMotion(file);
  const movesApart = new Set(whole.placements.flatMap(({ part }) => (isMended(part) ? groupOf(part) : []))).size > 1;
  const options = { isWanted: isMended, groupOf, seen: seen ?? (movesApart ? whole : undefined), onProgress };
  const { changes, figures } = await mendModel(whole, work, options);

  const countIn = async (result: Rewritten, isGrouped: boolean): Promise<RepairFigures> => {
    const { oldFromNew } = result;
    return recount(await reopened(result), work, figures, {
      isWanted: (part) => oldFromNew.has(part),
      groupOf: isGrouped ? (part) => groupOf(oldFromNew.get(part)!) : undefined,
    });
  };
  const counted = new Map<Rewritten, RepairFigures>();
  const isSound = async (result: Rewritten): Promise<boolean> => {
    const { watertight, left } = counted.set(result, await countIn(result, true)).get(result)!;
    const isWorse = FAULT_KINDS.some((kind) => (left[kind] ?? 0) > (figures.left[kind] ?? 0));
    return !isWorse && (watertight || !figures.watertight);
  };
  const rewriting = { changes, homes: changes.source.homes(), edits };
  const result = isUnchanged(figures) ? undefined : await rewriteGltf(file, rewriting, isSound);

  // The report says what Health will find in the result, which knows nothing of how parts move.
  const final = async (): Promise<RepairFigures> => {
    if (!result) return movesApart ? recount(whole, work, figures, { isWanted: isMended }) : figures;
    if (!movesApart && result.rounded.size === 0) return figures;
    return (!movesApart && counted.get(result)) || countIn(result, false);
  };
  const found = await final();
  const overlap = movesApart && Object.keys(found.left).length > 0;
  return { figures: found, result, warnings: [...(result?.warnings ?? []), ...(overlap ? [APART] : [])] };
}
