import { createStore } from 'zustand/vanilla';
import { DEFAULT_REMESH_SETTINGS, type RemeshSettings } from '../../geometry/remesh-settings.ts';
import type { NodeId, SceneNode } from '../../scene/document.ts';
import { currentScene } from '../../scene/scene-store.ts';
import { sessionStore } from '../../scene/session-store.ts';
import { alertOnFailure } from '../../workbench/jobs.ts';
import { remeshNode, remeshSettingsOf, type RemeshReport } from '../../workbench/remesh.ts';
import { select } from '../../workbench/select.ts';

/** What the panel keeps while it is closed. */
interface PanelState {
  readonly settings: RemeshSettings;
  /** Whether the user has chosen the settings, or they are still the defaults. */
  readonly chosen: boolean;
  /** By the node that they made. */
  readonly reports: Readonly<Record<NodeId, RemeshReport>>;
  /** By their source. */
  readonly running: ReadonlyMap<NodeId, AbortController>;
}

export const panelStore = createStore<PanelState>(() => ({
  settings: DEFAULT_REMESH_SETTINGS,
  chosen: false,
  reports: {},
  running: new Map(),
}));

/** Without a graphics card, this is what a few seconds buy. */
const SOFTWARE_RESOLUTION = 128;

export interface Target {
  readonly source: SceneNode;
  /** An earlier result of that source, which a new one replaces. */
  readonly result?: SceneNode;
}

/** The selected mesh, or with nothing selected the only one in view. A result stands for its source, if that is still there. */
export function findTarget(
  nodes = currentScene().nodes,
  {
    selection,
    assets,
  }: Pick<ReturnType<typeof sessionStore.getState>, 'selection' | 'assets'> = sessionStore.getState(),
): Target | undefined {
  const meshes = nodes.filter(({ asset }) => assets[asset]?.triangles > 0);
  const candidates = meshes.filter(({ id, visible }) => (selection.length > 0 ? id === selection.at(-1) : visible));
  if (candidates.length !== 1) return undefined;
  const [node] = candidates;
  const source = remeshSettingsOf(node) && nodes.find(({ id }) => id === node.recipe?.source);
  return source ? { source, result: node } : { source: node };
}

export function changeSettings(change: Partial<RemeshSettings>): void {
  panelStore.setState(({ settings }) => ({ settings: { ...settings, ...change }, chosen: true }));
}

/** Starts a run with the panel's settings, in place of any that the same source has going. */
export async function startRun({ source, result }: Target): Promise<void> {
  const { settings, running } = panelStore.getState();
  const controller = new AbortController();
  // The selection then passes to the result, ready for Export.
  select([(result ?? source).id]);
  running.get(source.id)?.abort();
  panelStore.setState({ running: new Map(running).set(source.id, controller) });
  const report = await alertOnFailure(remeshNode(source.id, { ...settings, signal: controller.signal }, result?.id));
  panelStore.setState(({ reports, running }) => ({
    reports: report ? { ...reports, [report.node]: report } : reports,
    running: new Map([...running].filter(([, other]) => other !== controller)),
  }));
}

/** Opening the panel on a mesh remeshes it at once. On a result, it shows the settings that made it. */
export function onPanelOpen(): void {
  const target = findTarget();
  const { chosen, running } = panelStore.getState();
  const { gpu } = sessionStore.getState();
  if (!chosen && gpu.state === 'ready' && gpu.software) changeSettings({ resolution: SOFTWARE_RESOLUTION });
  if (!target || running.has(target.source.id)) return;
  const settings = remeshSettingsOf(target.result ?? target.source);
  if (settings) panelStore.setState({ settings });
  else void startRun(target);
}
