/** Lets SOG and SPZ be written from the splats that are on the GPU, without reading their files again. */
import { OutOfMemoryError, UseAfterReleaseError } from '../../engine/gpu/errors.ts';
import { HandleGroup } from '../../engine/gpu/handle-group.ts';
import { quantisersOf } from '../../engine/quantise/quantise.ts';
import { fitsTable, isExactEnough, presentCount, type SetToGather } from '../../engine/quantise/table.ts';
import type { Team } from '../../formats/team/team.ts';
import type { Mat4 } from '../../geometry/maths/mat4.ts';
import { provenanceInFirst, type Provenance } from '../../geometry/models/provenance.ts';
import type { GpuQuantisers } from '../../geometry/splats/quantiser.ts';
import type { ShDegree, SplatStream } from '../../geometry/splats/splats.ts';
import { withWebTeam } from '../../ops/worker/web-team.ts';
import type { Engine } from '../../runtime/engine.ts';
import { presentIn } from '../../runtime/splats/present-splats.ts';
import type { SceneNode } from '../../scene/document.ts';
import { assetsOfNode } from '../../scene/splat-nodes.ts';
import type { Workbench } from '../workbench.ts';

export interface NodeOnGpu {
  /** Each describes a set that still has splats, and has no blocks. */
  readonly streams: readonly SplatStream[];
  readonly provenance?: Provenance;
}

interface Found extends NodeOnGpu {
  readonly sets: readonly SetToGather[];
}

/** The CPU writes fewer splats before the kernels would have been compiled. */
const FEWEST_SPLATS = 2 ** 16;

async function find(
  workbench: Workbench,
  engine: Engine,
  node: SceneNode,
  transform: Mat4,
): Promise<Found | undefined> {
  const shown = node.visible && engine.residency.edits.of(node) && engine.residency.modelOf(node);
  const models = assetsOfNode(node).map((asset) => workbench.runtime.models.loaded(asset));
  if (!shown || node.parts || !models.every((model) => !!model)) return undefined;
  const provenance = provenanceInFirst(models.map((model) => model.provenance));
  // A map offset may move the splats far from where `transform` puts them.
  if (provenance?.georeference || models[0].placements.length > 0) return undefined;
  if (!shown.splats.every((set) => isExactEnough(set, transform))) return undefined;

  const [present, read] = [await presentIn(engine, shown), models.flatMap(({ splats }) => splats)];
  const [sets, streams]: [SetToGather[], SplatStream[]] = [[], []];
  let end = 0;
  for (const [index, set] of shown.splats.entries()) {
    const each = { set, present, firstBit: (end += set.slotCount) - set.slotCount };
    if (presentCount(each) === 0) continue;
    const { shDegree, antialiased, upAxis, dropped } = read[index];
    // The splats of a merged file belong to the first part of the node's own.
    const part = index < models[0].splats.length ? read[index].part : 0;
    const shPalette = set.hasPalette ? new Float32Array(0) : undefined;
    sets.push(each);
    streams.push({ count: presentCount(each) + dropped, shDegree, antialiased, upAxis, part, shPalette, blocks: [] });
  }
  return { sets, streams, provenance };
}

/**
 * Gives `write` the splats of some nodes, each with its transform to the file. Returns undefined where the GPU would be
 * slower or less exact than the files, or runs out of memory or is lost, and the caller then writes from the files.
 */
export async function writeFromGpu<Result>(
  workbench: Workbench,
  placed: readonly { readonly node: SceneNode; readonly transform: Mat4 }[],
  signal: AbortSignal,
  write: (nodes: readonly NodeOnGpu[], means: { onGpu: GpuQuantisers; team: Team }) => Promise<Result | undefined>,
): Promise<Result | undefined> {
  const engine = workbench.runtime.liveEngine;
  if (!engine || engine.gpu.adapter.software) return undefined;
  const held = new HandleGroup();
  const work = async (): Promise<Result | undefined> => {
    await engine.residency.edits.caughtUp();
    const nodes = await Promise.all(placed.map(({ node, transform }) => find(workbench, engine, node, transform)));
    if (!nodes.every((node) => !!node)) return undefined;
    const sets = nodes.flatMap((node) => node.sets);
    const count = sets.reduce((sum, each) => sum + presentCount(each), 0);
    const shDegree = Math.max(0, ...sets.map(({ set }) => set.shDegree)) as ShDegree;
    if (count < FEWEST_SPLATS || !fitsTable(engine.gpu, count, shDegree)) return undefined;
    return withWebTeam((team) => write(nodes, { onGpu: quantisersOf(engine.gpu, sets, held, signal), team }), signal);
  };
  const unlessShort = (error: unknown): undefined => {
    // An edit that comes before the splats are gathered releases them.
    if (error instanceof OutOfMemoryError || error instanceof UseAfterReleaseError) return undefined;
    throw error;
  };
  return engine.unlessLost(work().catch(unlessShort)).finally(() => held.release());
}
