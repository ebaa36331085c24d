import type { NodeId } from '../scene/document.ts';
import { nodeById } from '../scene/edits.ts';
import { currentScene } from '../scene/scene-store.ts';
import { sessionStore } from '../scene/session-store.ts';

export function select(ids: readonly NodeId[]): void {
  sessionStore.setState({ selection: [...new Set(ids)].map((id) => nodeById(currentScene(), id).id) });
}

/** Adds a node to the selection, or takes it out. */
export function toggleSelected(id: NodeId): void {
  const { selection } = sessionStore.getState();
  select(selection.includes(id) ? selection.filter((other) => other !== id) : [...selection, id]);
}

/** Selects, in the tree's order, all from the first node of the selection to this one. */
export function selectUpTo(id: NodeId): void {
  const ids = currentScene().nodes.map((node) => node.id);
  const [from, to] = [ids.indexOf(sessionStore.getState().selection[0] ?? id), ids.indexOf(id)];
  select(from <= to ? ids.slice(from, to + 1) : ids.slice(to, from + 1).reverse());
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
