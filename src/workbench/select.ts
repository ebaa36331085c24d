import type { NodeId } from '../scene/document.ts';
import { nodeById } from '../scene/edits.ts';
import { currentScene } from '../scene/scene-store.ts';
import { sessionStore } from '../scene/session-store.ts';

export function select(ids: readonly NodeId[]): void {
  sessionStore.setState({ selection: [...new Set(ids)].map((id) => nodeById(currentScene(), id).id) });
}

/** Drops the selection of, and the offers about, nodes that have left the scene. */
export function forgetMissingNodes(): void {
  const present = new Set(currentScene().nodes.map((node) => node.id));
  const { selection, offers } = sessionStore.getState();
  if (selection.every((id) => present.has(id)) && offers.every(({ node }) => present.has(node))) return;
  sessionStore.setState({
    selection: selection.filter((id) => present.has(id)),
    offers: offers.filter(({ node }) => present.has(node)),
  });
}
