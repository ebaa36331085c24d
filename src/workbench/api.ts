import type { AdapterSummary } from '../engine/gpu/device.ts';
import type { SourceFile } from '../formats/source.ts';
import type { Bounds } from '../geometry/bounds.ts';
import type { FaultKind } from '../geometry/faults.ts';
import type { UpAxis } from '../geometry/model.ts';
import type { RemeshEstimate } from '../ops/remesh/estimate.ts';
import type { SpectrumFilter } from '../geometry/spectrum-settings.ts';
import type { HealthReport } from '../ops/health/check.ts';
import type { DeviationFigures } from '../ops/health/deviation-map.ts';
import type { CameraPose, NodeId, SceneDocument, SceneNode, Transform, ViewSettings } from '../scene/document.ts';
import { currentScene, redo, undo } from '../scene/scene-store.ts';
import { sessionStore, type AssetInfo, type FrameStats, type MemoryStats } from '../scene/session-store.ts';
import type { SharedLink } from '../storage/links/create-link.ts';
import { setCamera } from './camera.ts';
import { endComparison, type ComparisonView } from './compare-store.ts';
import type { CompareOptions } from './compare.ts';
import { currentDocument } from './document.ts';
import { deleteNodes, renameNode, setVisible, setWireframe, transformNode } from './edit-node.ts';
import { currentEngine } from './engine.ts';
import { exportNode, type ExportFormat, type ExportOptions } from './export-node.ts';
import type { Agreement, FieldAnalysis, FieldOptions, Smoothed, SmoothOptions } from './field.ts';
import type { FieldExportOptions } from './field-view.ts';
import { fitToScene } from './fit-to-scene.ts';
import { frameNodes } from './framing.ts';
import type { HealthOptions } from './health.ts';
import { idle, trackWork } from './idle.ts';
import { memoryStats } from './memory.ts';
import { newScene } from './new-scene.ts';
import { nodeBounds, nodeInfo } from './node-bounds.ts';
import { openFiles, type OpenOptions } from './open-files.ts';
import { openUrls } from './open-urls.ts';
import { pick, type Pick } from './pick.ts';
import { estimateRemeshOf, remeshNode, type RemeshOptions, type RemeshReport } from './remesh.ts';
import { render, type Picture, type RenderOptions } from './render.ts';
import { select } from './select.ts';
import { shareScene, type ShareOptions } from './share.ts';
import type { AliasingReport } from './spectrum-aliasing.ts';
import type { SpectrumExportOptions, SpectrumFormat, SpectrumOptions, SpectrumReport } from './spectrum-measure.ts';
import type { TextureRef } from './spectrum-store.ts';
import type { SurveyedTexture } from './spectrum-survey.ts';
import { simplifyNode, type SimplifyOptions, type SimplifyReport } from './simplify.ts';
import { setUpAxis } from './up-axis.ts';
import { setView } from './view-settings.ts';

export interface NodeSummary extends SceneNode {
  /** In world space. */
  readonly bounds: Bounds;
  readonly info: AssetInfo | undefined;
}

/** The scripting API, described in docs/scripting.md. What it returns are copies, and what it refuses, it throws. */
export interface Tessera {
  /** Resolves when no job is running, the scene is saved, and the frame on screen is current. */
  idle(): Promise<void>;
  /** Opens files as one drop, or addresses. If some fail, the rest open and it rejects with "name: cause". */
  open(sources: readonly (File | SourceFile | string)[], options?: OpenOptions): Promise<NodeId[]>;
  newScene(): Promise<void>;
  document(): Promise<SceneDocument>;
  nodes(): NodeSummary[];
  selection(): NodeId[];
  select(ids: readonly NodeId[]): void;
  transform(id: NodeId, transform: Partial<Transform>): void;
  setUpAxis(id: NodeId, axis: UpAxis): void;
  fitToScene(id: NodeId): void;
  rename(id: NodeId, name: string): void;
  setVisible(id: NodeId, visible: boolean): void;
  setWireframe(id: NodeId, wireframe: boolean): void;
  delete(ids: readonly NodeId[]): void;
  export(id: NodeId, format: ExportFormat, options?: ExportOptions): Promise<File>;
  /** Uploads local files to the share store, and makes a link to the scene. */
  share(options?: ShareOptions): Promise<SharedLink>;
  /** Puts a watertight copy of a mesh, or one of several, in its place, and hides it. */
  remesh(ids: NodeId | readonly NodeId[], options?: RemeshOptions): Promise<RemeshReport>;
  estimateRemesh(ids: NodeId | readonly NodeId[], options?: RemeshOptions): Promise<RemeshEstimate>;
  /** Checks a mesh for holes, non-manifold and flipped parts, intersections and thin walls. */
  health(id: NodeId, options?: HealthOptions): Promise<HealthReport>;
  /** Marks these kinds of fault in the viewport, in place of any marks before. */
  highlight(id: NodeId, kinds: readonly FaultKind[]): Promise<void>;
  /** Shows a result against its source in the viewport. A heat map also gives its figures. */
  compare(id: NodeId, view: ComparisonView, options?: CompareOptions): Promise<DeviationFigures | undefined>;
  endComparison(): void;
  /** The signed distances to a mesh's solid on a dense grid, with their spectrum. */
  distanceField(id: NodeId, options?: FieldOptions): Promise<FieldAnalysis>;
  exportFieldSpectrum(field: FieldAnalysis, format: SpectrumFormat, options?: FieldExportOptions): Promise<File>;
  /** The feature size down to which a result agrees with what it was made from. */
  agreement(id: NodeId, options?: FieldOptions): Promise<Agreement>;
  /** Puts a low-pass filtered solid in a mesh's place, and hides the mesh. */
  smooth(id: NodeId, options: SmoothOptions): Promise<Smoothed>;
  /** Puts a copy with fewer triangles and the same look in a mesh's place, and hides it. */
  simplify(id: NodeId, options: SimplifyOptions): Promise<SimplifyReport>;
  /** Returns whether there was a step to undo. */
  undo(): boolean;
  redo(): boolean;
  camera(): CameraPose;
  setCamera(pose: Partial<CameraPose>): void;
  /** Brings nodes into view; with none, all the visible ones. */
  frame(ids?: readonly NodeId[]): void;
  settings(): ViewSettings;
  setSettings(settings: Partial<ViewSettings>): void;
  /** The nearest surface at a point of the viewport, in the canvas's own pixels. */
  pick(xPx: number, yPx: number): Promise<Pick | undefined>;
  render(options?: RenderOptions): Promise<Picture>;
  /** The radial power and the peaks of the viewport's frame, a texture or a render. */
  spectrum(options?: SpectrumOptions): Promise<SpectrumReport>;
  exportSpectrum(format: SpectrumFormat, options?: SpectrumExportOptions): Promise<File>;
  /** Compares a view, by default the viewport's, with a supersampled one. */
  aliasing(view?: RenderOptions): Promise<AliasingReport>;
  /** Each texture's size, and the size that its content needs. */
  surveyTextures(): Promise<SurveyedTexture[]>;
  filterTexture(texture: TextureRef, filter: SpectrumFilter): Promise<void>;
  exportTexture(texture: TextureRef): Promise<File>;
  adapter(): Promise<AdapterSummary>;
  memory(): Promise<MemoryStats>;
  /** Of the viewport's last frame. */
  stats(): FrameStats | undefined;
}

declare global {
  interface Window {
    tessera: Tessera;
  }
}

async function open(sources: readonly (File | SourceFile | string)[], options?: OpenOptions): Promise<NodeId[]> {
  const urls = sources.filter((source) => typeof source === 'string');
  const files = sources
    .filter((source) => typeof source !== 'string')
    .map((file) => (file instanceof File ? { path: file.webkitRelativePath || file.name, blob: file } : file));
  if (!files.every((file) => typeof file?.path === 'string' && file.blob instanceof Blob)) {
    throw new TypeError('Each source must be a File, a {path, blob} or an address.');
  }
  const results = [];
  if (files.length > 0) results.push(await openFiles(files, options));
  if (urls.length > 0) results.push(await openUrls(urls, options));
  const errors = results.flatMap((result) => result.errors);
  if (errors.length > 0) throw new AggregateError(errors, errors.map(({ message }) => message).join('; '));
  if (results.some(({ cancelled }) => cancelled)) throw new DOMException('Opening was cancelled.', 'AbortError');
  return results.flatMap(({ nodes }) => nodes);
}

const summarize = (node: SceneNode): NodeSummary => ({ ...node, bounds: nodeBounds(node), info: nodeInfo(node) });

export const tessera: Tessera = {
  idle,
  open,
  newScene,
  document: async () => structuredClone(await currentDocument()),
  nodes: () => structuredClone(currentScene().nodes.map(summarize)),
  selection: () => [...sessionStore.getState().selection],
  select,
  transform: (id, transform) => transformNode(id, transform),
  setUpAxis,
  fitToScene,
  rename: renameNode,
  setVisible,
  setWireframe,
  delete: deleteNodes,
  export: exportNode,
  remesh: (ids, options) => remeshNode(ids, options),
  estimateRemesh: estimateRemeshOf,
  health: (id, options) => trackWork(import('./health.ts').then(({ checkNode }) => checkNode(id, options))),
  highlight: (id, kinds) => trackWork(import('./health.ts').then(({ highlight }) => highlight(id, kinds))),
  compare: (...given) => trackWork(import('./compare.ts').then(({ compare }) => compare(...given))),
  endComparison,
  distanceField: async (id, options) => (await import('./field.ts')).distanceField(id, options),
  exportFieldSpectrum: async (...given) => (await import('./field-view.ts')).exportFieldSpectrum(...given),
  agreement: async (id, options) => (await import('./field.ts')).measureAgreement(id, options),
  smooth: async (id, options) => (await import('./field.ts')).smoothNode(id, options),
  simplify: simplifyNode,
  share: shareScene,
  undo,
  redo,
  camera: () => structuredClone(sessionStore.getState().camera),
  setCamera,
  frame: frameNodes,
  settings: () => ({ ...currentScene().view }),
  setSettings: (settings) => setView(settings),
  pick,
  render,
  spectrum: async (options) => (await import('./spectrum-measure.ts')).measureSpectrum(options),
  exportSpectrum: async (format, options) => (await import('./spectrum-measure.ts')).exportSpectrum(format, options),
  aliasing: async (view) => (await import('./spectrum-aliasing.ts')).measureAliasing(view),
  surveyTextures: async () => (await import('./spectrum-survey.ts')).surveyTextures(),
  filterTexture: async (texture, filter) => (await import('./spectrum-filter.ts')).filterTexture(texture, filter),
  exportTexture: async (texture) => (await import('./textures.ts')).exportTexture(texture),
  adapter: async () => ({ ...(await currentEngine()).gpu.adapter }),
  memory: memoryStats,
  stats: () => structuredClone(sessionStore.getState().frame),
};
