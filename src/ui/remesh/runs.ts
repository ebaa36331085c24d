import { createStore } from 'zustand/vanilla';
import * as mat4 from '../../geometry/maths/mat4.ts';
import type { Vec3 } from '../../geometry/maths/vec3.ts';
import type { RemeshRequest } from '../../geometry/meshes/remesh-request.ts';
import { DEFAULT_REMESH_SETTINGS } from '../../geometry/meshes/remesh-settings.ts';
import type { PartId } from '../../geometry/models/parts.ts';
import type { NodeId, SceneNode } from '../../scene/document.ts';
import { worldFromModel } from '../../scene/transform.ts';
import { longestInScene, suggestedPrintSize } from '../../workbench/files/print-size.ts';
import type { Scope } from '../../workbench/node-model.ts';
import { takeClicks } from '../../workbench/parts/clicks.ts';
import type { LiveRemesh, LiveStats } from '../../workbench/repair/live-remesh.ts';
import { remeshNode, remeshSettingsOf, type RemeshReport } from '../../workbench/repair/remesh.ts';
import { select } from '../../workbench/selection.ts';
import { createObjectSettings } from '../object-settings.ts';
import { workbench } from '../page-workbench.ts';
import { choosePrintScale, typedPrintScale } from '../print-scale.ts';
import { setPanelOpen } from '../shell/panels.ts';

/** The settings that are lists of clicked points. They belong to a result, and not to the panel. */
export type PointList = 'drop' | 'drainAt';
type Points = Pick<RemeshRequest, PointList>;

/** What the panel keeps while it is closed. */
interface PanelState {
  /** By the node that they made. */
  readonly reports: Readonly<Record<NodeId, RemeshReport>>;
  /** By their source. */
  readonly running: ReadonlyMap<NodeId, AbortController>;
  /** While the panel is open: the source that it was opened on, if there was one. */
  readonly openOn?: { readonly source: NodeId | undefined };
  /** Of the drag that is going on. */
  readonly live?: LiveStats;
}

export const panelStore = createStore<PanelState>(() => ({ reports: {}, running: new Map() }));

export const chosenSettings = createObjectSettings<RemeshRequest>();

/** Whether the pose on screen is taken. */
export const chosenPoses = createObjectSettings<boolean>();

/** Without a graphics card, this is what a few seconds buy. */
const SOFTWARE_RESOLUTION = 128;

export interface Target {
  readonly source: SceneNode;
  /** What is remeshed into one with it. */
  readonly others: readonly SceneNode[];
  /** Only these parts of the source. */
  readonly parts?: readonly PartId[];
  /** An earlier result of that source, which a new one replaces. */
  readonly result?: SceneNode;
}

/** The selected meshes, or with nothing selected the only one in view. A lone result stands for its sources, if they are still there. */
export function findTarget(
  nodes = workbench.scene.nodes,
  {
    selectedNodes,
    selectedParts,
    assets,
  }: Pick<
    ReturnType<typeof workbench.session.getState>,
    'selectedNodes' | 'selectedParts' | 'assets'
  > = workbench.session.getState(),
): Target | undefined {
  const meshes = nodes.filter(({ asset }) => assets[asset]?.triangles > 0);
  const among = (ids: readonly NodeId[]): SceneNode[] =>
    ids.flatMap((id) => meshes.find((each) => each.id === id) ?? []);
  const [node, ...others] = selectedNodes.length > 0 ? among(selectedNodes) : meshes.filter(({ visible }) => visible);
  const chosenIn = ({ id }: SceneNode): Target['parts'] =>
    selectedParts?.node === id ? selectedParts.parts : undefined;
  if (!node) {
    // Splats and points go one object at a time, and only where no mesh is meant.
    const captures = nodes.filter(
      ({ id, asset, visible }) =>
        assets[asset]?.splats + assets[asset]?.points > 0 &&
        (selectedNodes.length > 0 ? id === selectedNodes.at(-1) : visible),
    );
    return captures.length === 1 ? { source: captures[0], others: [], parts: chosenIn(captures[0]) } : undefined;
  }
  if (selectedNodes.length === 0 && others.length > 0) return undefined;
  const { recipe } = node;
  const source = others.length === 0 && remeshSettingsOf(node) && nodes.find(({ id }) => id === recipe?.source);
  if (source) return { source, others: among(recipe?.others ?? []), parts: recipe?.parts, result: node };
  return { source: node, others, parts: chosenIn(node) };
}

/** The panel remembers a solid's own settings while it shows a shell's. */
export function settingsToRun(settings: RemeshRequest): RemeshRequest {
  const { hollow, drain, mode, drainAt } = settings;
  if (mode === 'solid')
    return { ...settings, drain: hollow && drain, drainAt: hollow && drain !== 0 ? drainAt : undefined };
  return { ...settings, gap: undefined, offset: undefined, hollow: undefined, drain: undefined, drainAt: undefined };
}

const keyOf = ({ source, others }: Target): string => [source, ...others].map(({ id }) => id).join();

export const scopeOf = (target: Target, chosen = chosenPoses.getState()): Scope => ({
  parts: target.parts,
  posed: chosen[keyOf(target)] ?? target.result?.recipe?.posed,
});

export const choosePose = (target: Target, posed: boolean): void => chosenPoses.setState({ [keyOf(target)]: posed });

/**
 * Those chosen for these objects, or else those that made the result, or else the defaults. A scale that was `typed` for a
 * whole object in another panel sets the size.
 */
export function settingsOf(
  target: Target,
  chosen = chosenSettings.getState(),
  typed = typedPrintScale([target.source]),
): RemeshRequest {
  const { source, others, parts, result } = target;
  const { gpu } = workbench.session.getState();
  const defaults = {
    ...DEFAULT_REMESH_SETTINGS,
    merge: true,
    size: suggestedPrintSize(workbench, [source, ...others]),
    ...(gpu.state === 'ready' && gpu.software && { resolution: SOFTWARE_RESOLUTION }),
  };
  const settings = chosen[keyOf(target)] ?? remeshSettingsOf(result ?? source) ?? defaults;
  const size =
    typed && !parts && others.length === 0 && typed.millimetresPerUnit * longestInScene(workbench, [result ?? source]);
  return size ? { ...settings, size: Number(size.toPrecision(6)) } : settings;
}

export function changeSettings(target: Target, change: Partial<RemeshRequest>): void {
  chosenSettings.setState({ [keyOf(target)]: { ...settingsOf(target), ...change } });
  // The result carries this size, which an earlier one must not override.
  if ('size' in change) choosePrintScale([target.source, ...target.others], undefined);
}

export function pointsOf({ result }: Target): Points {
  const { drop, drainAt } = (result && remeshSettingsOf(result)) ?? {};
  return { drop, drainAt };
}

/** Starts a run with the target's settings, in place of any that the same source has going. */
export async function startRun(target: Target, points?: Points): Promise<void> {
  const { source, others, result } = target;
  const { running } = panelStore.getState();
  const controller = new AbortController();
  // The selection then passes to the result, ready for Export.
  if (result || !target.parts) select(workbench, [(result ?? source).id]);
  running.get(source.id)?.abort();
  panelStore.setState({ running: new Map(running).set(source.id, controller) });
  const ids = [source, ...others].map(({ id }) => id);
  const request = settingsToRun({ ...settingsOf(target), ...pointsOf(target), ...points });
  const run = remeshNode(workbench, ids, { ...request, ...scopeOf(target), signal: controller.signal }, result?.id);
  const report = await workbench.jobs.alertOnFailure(run);
  panelStore.setState(({ reports, running }) => ({
    reports: report ? { ...reports, [report.node]: report } : reports,
    running: new Map([...running].filter(([, other]) => other !== controller)),
  }));
}

/** Shows the solid while a slider is dragged, and runs once when it is let go. */
export class Drag {
  readonly #target: Target;
  readonly #live: Promise<LiveRemesh>;

  constructor(target: Target) {
    const { source, others, result } = (this.#target = target);
    panelStore.getState().running.get(source.id)?.abort();
    this.#live = import('../../workbench/repair/live-remesh.ts').then(
      ({ LiveRemesh }) =>
        new LiveRemesh(workbench, [source, ...others], scopeOf(target), result?.id, (live) =>
          panelStore.setState({ live }),
        ),
    );
  }

  move(showsWall: boolean): void {
    const request = settingsToRun({ ...settingsOf(this.#target), drainAt: undefined });
    void workbench.jobs.alertOnFailure(this.#live.then((live) => live.update({ request, showsWall })));
  }

  /** The preview stays in view until the result takes its place. */
  letGo(): void {
    const finish = async (): Promise<void> => {
      const live = await this.#live;
      await live.stop();
      panelStore.setState({ live: undefined });
      // An earlier run may have put another result in the scene meanwhile.
      const present = findTarget();
      await startRun(present?.source.id === this.#target.source.id ? present : this.#target).finally(() => live.end());
    };
    void workbench.jobs.alertOnFailure(finish());
  }

  cancel(): void {
    void workbench.jobs.alertOnFailure(
      this.#live.then((live) => live.end()).then(() => panelStore.setState({ live: undefined })),
    );
  }
}

/** Until the function that it returns is called, a click on the result adds its point to a list and remeshes again. */
export function addClickedPoints(list: PointList): () => void {
  return takeClicks(workbench, (hit) => {
    const target = findTarget();
    if (!target?.result || hit?.node !== target.result.id || panelStore.getState().running.has(target.source.id))
      return;
    const point: Vec3 = mat4.transformPoint(mat4.invert(worldFromModel(target.result)), hit.point);
    void startRun(target, { [list]: [...(pointsOf(target)[list] ?? []), point] });
  });
}

/** Opening the panel on a mesh remeshes it at once. On a result, it shows the settings that made it. */
export function openPanel(): void {
  const target = findTarget();
  panelStore.setState({ openOn: { source: target?.source.id } });
  setPanelOpen('inspector', true);
  if (!target || panelStore.getState().running.has(target.source.id)) return;
  if (remeshSettingsOf(target.result ?? target.source)) chosenSettings.setState({ [keyOf(target)]: undefined });
  else void startRun(target);
}

export const closePanel = (): void => panelStore.setState({ openOn: undefined });
