import { useStore } from 'zustand';
import type { PartId } from '../geometry/models/parts.ts';
import type { AssetInfo } from '../runtime/state.ts';
import type { NodeId, SceneNode } from '../scene/document.ts';
import type { HistoryState } from '../scene/history.ts';
import type { SessionState } from '../workbench/session.ts';
import { workbench } from './page-workbench.ts';

export const useScene = <Part>(select: (state: HistoryState) => Part): Part => useStore(workbench.history, select);
export const useSession = <Part>(select: (state: SessionState) => Part): Part => useStore(workbench.session, select);

export const useSceneIsEmpty = (): boolean => useScene(({ scene }) => scene.nodes.length === 0);

export function useSceneHasSplats(): boolean {
  const assets = useSession((session) => session.assets);
  return useScene(({ scene }) => scene.nodes.some(({ asset }) => assets[asset]?.splats > 0));
}

export function useSelectedNode(): SceneNode | undefined {
  const id = useSession(({ selectedNodes }) => selectedNodes.at(-1));
  return useScene(({ scene }) => scene.nodes.find((node) => node.id === id));
}

/** Returns undefined if the node is selected as a whole, or not at all. */
export const useSelectedParts = (node: NodeId | undefined): readonly PartId[] | undefined =>
  useSession(({ selectedParts }) => (selectedParts?.node === node ? selectedParts?.parts : undefined));

/** Absent until the node's asset has loaded. */
export function useAssetInfo(node: SceneNode | undefined): AssetInfo | undefined {
  const info = useSession(({ assets }) => node && assets[node.asset]);
  const edited = useSession(({ editedInfo }) => node && editedInfo[node.id]);
  return info && edited ? { ...info, ...edited } : info;
}
