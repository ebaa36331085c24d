import { createStore } from 'zustand/vanilla';
import type { FaultKind, FaultMarks } from '../../geometry/meshes/faults.ts';
import * as mat4 from '../../geometry/maths/mat4.ts';
import type { CheckOutcome } from '../../ops/health/tasks.ts';
import type { AssetId, NodeId } from '../../scene/document.ts';
import { currentScene } from '../../scene/scene-store.ts';
import { worldFromModel } from '../../scene/transform.ts';
import { compareStore } from './compare-store.ts';

interface HealthState {
  /** The last check of each asset in the scene. Assets never change, so it stays true. */
  readonly checks: Readonly<Record<AssetId, CheckOutcome>>;
  readonly highlighted?: { readonly node: NodeId; readonly kinds: readonly FaultKind[] };
}

export const healthStore = createStore<HealthState>(() => ({ checks: {} }));

export interface ShownFaults {
  readonly worldFromMarks: mat4.Mat4;
  readonly marks: Readonly<Record<FaultKind, FaultMarks>>;
  readonly kinds: readonly FaultKind[];
}

/** What the viewport is to mark now. Marks would be mistaken for a part of a comparison, so they wait for its end. */
export function shownFaults(): ShownFaults | undefined {
  const { checks, highlighted } = healthStore.getState();
  const node = highlighted && currentScene().nodes.find(({ id }) => id === highlighted.node);
  if (!node?.visible || !checks[node.asset] || compareStore.getState().comparison?.node === node.id) return undefined;
  const { marks, origin } = checks[node.asset];
  const worldFromMarks = mat4.multiply(worldFromModel(node), mat4.translation(origin));
  return { worldFromMarks, marks, kinds: highlighted!.kinds };
}
