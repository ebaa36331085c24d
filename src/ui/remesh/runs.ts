import { createStore } from 'zustand/vanilla';
import * as mat4 from '../../geometry/maths/mat4.ts';
import { DEFAULT_REMESH_SETTINGS, type RemeshSettings } from '../../geometry/meshes/remesh-settings.ts';
import type { NodeId, SceneNode } from '../../scene/document.ts';
import { worldFromModel } from '../../scene/transform.ts';
import { takeClicks } from '../../workbench/parts/clicks.ts';
import { remeshNode, remeshSettingsOf, type RemeshReport } from '../../workbench/repair/remesh.ts';
import { select } from '../../workbench/selection.ts';
import { createObjectSettings } from '../object-settings.ts';
import { workbench } from '../page-workbench.ts';

/** What the panel keeps while it is closed. */
interface PanelState {
  /** By the node that they made. */
  readonly reports: Readonly<Record<NodeId, RemeshReport>>;
  /** By their source. */
  readonly running: ReadonlyMap<NodeId, AbortController>;
  /** Whether a click in the viewport drops a part. */
  readonly picking: boolean;
}

export const panelStore = createStore<PanelState>(() => ({
  reports: {},
  running: new Map(),
  picking: false,
}));

export const chosenSettings = createObjectSettings<RemeshSettings>();

/** Without a graphics card, this is what a few seconds buy. */
const SOFTWARE_RESOLUTION = 128;

export interface Target {
  readonly source: SceneNode;
  /** What is remeshed into one with it. */
  readonly others: readonly SceneNode[];
  /** An earlier result of that source, which a new one replaces. */
  readonly result?: SceneNode;
}

/** The selected meshes, or with nothing selected the only one in view. A lone result stands for its sources, if they are still there. */
export function findTarget(
  nodes = workbench.scene.nodes,
  {
    selectedNodes,
    assets,
  }: Pick<ReturnType<typeof workbench.session.getState>, 'selectedNodes' | 'assets'> = workbench.session.getState(),
): Target | undefined {
  const meshes = nodes.filter(({ asset }) => assets[asset]?.triangles > 0);
  const among = (ids: readonly NodeId[]): SceneNode[] =>
    ids.flatMap((id) => meshes.find((each) => each.id === id) ?? []);
  const [node, ...others] = selectedNodes.length > 0 ? among(selectedNodes) : meshes.filter(({ visible }) => visible);
  if (!node) {
    // Splats and points go one object at a time, and only where no mesh is meant.
    const captures = nodes.filter(
      ({ id, asset, visible }) =>
        assets[asset]?.splats + assets[asset]?.points > 0 &&
        (selectedNodes.length > 0 ? id === selectedNodes.at(-1) : visible),
    );
    return captures.length === 1 ? { source: captures[0], others: [] } : undefined;
  }
  if (selectedNodes.length === 0 && others.length > 0) return undefined;
  const { recipe } = node;
  const source = others.length === 0 && remeshSettingsOf(node) && nodes.find(({ id }) => id === recipe?.source);
  return source ? { source, others: among(recipe?.others ?? []), result: node } : { source: node, others };
}

/** The panel remembers a solid's own settings while it shows a shell's. */
export function settingsToRun(settings: RemeshSettings): RemeshSettings {
  const { hollow, drain, mode } = settings;
  if (mode === 'solid') return { ...settings, drain: hollow && drain };
  return { ...settings, gap: undefined, offset: undefined, hollow: undefined, drain: undefined };
}

const keyOf = ({ source, others }: Target): string => [source, ...others].map(({ id }) => id).join();

/** Those chosen for these objects, or else those that made the result, or else the defaults. */
export function settingsOf(target: Target, chosen = chosenSettings.getState()): RemeshSettings {
  const { gpu } = workbench.session.getState();
  const defaults = {
    ...DEFAULT_REMESH_SETTINGS,
    ...(gpu.state === 'ready' && gpu.software && { resolution: SOFTWARE_RESOLUTION }),
  };
  return chosen[keyOf(target)] ?? remeshSettingsOf(target.result ?? target.source) ?? defaults;
}

/** Of the objects that the panel shows. */
export function changeSettings(change: Partial<RemeshSettings>): void {
  const target = findTarget();
  if (target) chosenSettings.setState({ [keyOf(target)]: { ...settingsOf(target), ...change } });
}

/** Starts a run with the target's settings, in place of any that the same source has going. Picked parts belong to a result. */
export async function startRun(
  target: Target,
  drop = target.result && remeshSettingsOf(target.result)?.drop,
): Promise<void> {
  const { source, others, result } = target;
  const { running } = panelStore.getState();
  const controller = new AbortController();
  // The selection then passes to the result, ready for Export.
  select(workbench, [(result ?? source).id]);
  running.get(source.id)?.abort();
  panelStore.setState({ running: new Map(running).set(source.id, controller) });
  const ids = [source, ...others].map(({ id }) => id);
  const options = { ...settingsToRun(settingsOf(target)), drop, signal: controller.signal };
  const report = await workbench.jobs.alertOnFailure(remeshNode(workbench, ids, options, result?.id));
  panelStore.setState(({ reports, running }) => ({
    reports: report ? { ...reports, [report.node]: report } : reports,
    running: new Map([...running].filter(([, other]) => other !== controller)),
  }));
}

/** Until the function that it returns is called, a click on a part of the result remeshes without that part. */
export function dropClickedParts(): () => void {
  const release = takeClicks(workbench, (hit) => {
    const target = findTarget();
    if (!target?.result || hit?.node !== target.result.id || panelStore.getState().running.has(target.source.id))
      return;
    const point = mat4.transformPoint(mat4.invert(worldFromModel(target.result)), hit.point);
    void startRun(target, [...(remeshSettingsOf(target.result)?.drop ?? []), point]);
  });
  panelStore.setState({ picking: true });
  return () => {
    release();
    panelStore.setState({ picking: false });
  };
}

/** Opening the panel on a mesh remeshes it at once. On a result, it shows the settings that made it. */
export function onPanelOpen(): void {
  const target = findTarget();
  if (!target || panelStore.getState().running.has(target.source.id)) return;
  if (remeshSettingsOf(target.result ?? target.source)) chosenSettings.setState({ [keyOf(target)]: undefined });
  else void startRun(target);
}
