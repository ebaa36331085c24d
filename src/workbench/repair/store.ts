import { createStore } from 'zustand/vanilla';
import type { MapFigures } from '../../geometry/compare/deviation.ts';
import { clamp } from '../../geometry/maths/clamp.ts';
import * as mat4 from '../../geometry/maths/mat4.ts';
import type { FaultKind, FaultMarks } from '../../geometry/meshes/faults.ts';
import type { AssetId, NodeId } from '../../scene/document.ts';
import { worldFromModel } from '../../scene/transform.ts';
import { perWorkbench, type Workbench } from '../workbench.ts';
import { ifCurrent, type Check } from './checks.ts';
import { sourcesOf } from './sources.ts';

export type ComparisonView = 'wipe' | 'deviation';

interface RepairState {
  /** A result that the viewport shows against its sources. Each call of `compare` makes a new one. */
  readonly comparison?: { readonly node: NodeId; readonly view: ComparisonView };
  /** The wipe's, from 0 at the viewport's left edge to 1 at its right. */
  readonly divider: number;
  /** Of the heat map, once it has been measured. */
  readonly figures?: MapFigures;
  /** The last check of each asset in the scene. */
  readonly checks: Readonly<Record<AssetId, Check>>;
  readonly highlighted?: { readonly node: NodeId; readonly kinds: readonly FaultKind[] };
}

const NO_COMPARISON = { comparison: undefined, figures: undefined };

/** It forgets what it holds about nodes and assets that have left the scene. */
export const repairStore = perWorkbench((workbench) => {
  const store = createStore<RepairState>(() => ({ divider: 0.5, checks: {} }));
  const forgetMissing = (): void => {
    const [{ nodes }, { checks, highlighted, comparison }] = [workbench.scene, store.getState()];
    const kept = Object.entries(checks).filter(([asset]) => nodes.some((node) => node.asset === asset));
    if (kept.length < Object.keys(checks).length) store.setState({ checks: Object.fromEntries(kept) });
    if (highlighted && !nodes.some(({ id }) => id === highlighted.node)) store.setState({ highlighted: undefined });
    const result = comparison && nodes.find(({ id }) => id === comparison.node);
    if (comparison && (!result?.visible || sourcesOf(workbench, result).length === 0)) store.setState(NO_COMPARISON);
  };
  workbench.history.subscribe(forgetMissing);
  store.subscribe(forgetMissing);
  return store;
});

export const endComparison = (workbench: Workbench): void => repairStore(workbench).setState(NO_COMPARISON);

export const moveDivider = (workbench: Workbench, to: number): void =>
  repairStore(workbench).setState({ divider: clamp(to, 0, 1) });

export interface ShownFaults {
  readonly worldFromMarks: mat4.Mat4;
  readonly marks: Readonly<Record<FaultKind, FaultMarks>>;
  readonly kinds: readonly FaultKind[];
}

/** What the viewport is to mark now. Marks would be mistaken for a part of a comparison, so they wait for its end. Nor do they follow an exploded view. */
export function shownFaults(workbench: Workbench): ShownFaults | undefined {
  const { checks, highlighted } = repairStore(workbench).getState();
  const node = highlighted && workbench.scene.nodes.find(({ id }) => id === highlighted.node);
  const check = node?.visible && !node.explode && ifCurrent(workbench, node, checks[node.asset]);
  if (!check || repairStore(workbench).getState().comparison?.node === node.id) return undefined;
  const { marks, origin } = check;
  const worldFromMarks = mat4.multiply(worldFromModel(node), mat4.translation(origin));
  return { worldFromMarks, marks, kinds: highlighted!.kinds };
}
