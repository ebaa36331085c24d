import { useStore } from 'zustand';
import type { SceneNode } from '../scene/document.ts';
import { sceneStore, type SceneState } from '../scene/scene-store.ts';
import { sessionStore, type AssetInfo, type SessionState } from '../scene/session-store.ts';
import { editedInfoStore } from '../workbench/splats/residency.ts';

export const useScene = <Part>(select: (state: SceneState) => Part): Part => useStore(sceneStore, select);
export const useSession = <Part>(select: (state: SessionState) => Part): Part => useStore(sessionStore, select);

export const useSceneIsEmpty = (): boolean => useScene(({ scene }) => scene.nodes.length === 0);

export function useSceneHasSplats(): boolean {
  const assets = useSession((session) => session.assets);
  return useScene(({ scene }) => scene.nodes.some(({ asset }) => assets[asset]?.splats > 0));
}

export function useSelectedNode(): SceneNode | undefined {
  const id = useSession(({ selection }) => selection.at(-1));
  return useScene(({ scene }) => scene.nodes.find((node) => node.id === id));
}

/** Absent until the node's asset has loaded. */
export function useAssetInfo(node: SceneNode | undefined): AssetInfo | undefined {
  const info = useSession(({ assets }) => node && assets[node.asset]);
  const edited = useStore(editedInfoStore, (infos) => node && infos[node.id]);
  return info && edited ? { ...info, ...edited } : info;
}
