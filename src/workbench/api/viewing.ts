import { render, renderPng, type Picture, type PngPicture, type RenderOptions } from '../../runtime/pictures/render.ts';
import type { SurfacePoint } from '../../runtime/rays/picker.ts';
import type { CameraPose, NodeId, ViewSettings } from '../../scene/document.ts';
import type { Presentation } from '../../scene/schema/presentation.ts';
import { pick } from '../rays/pick.ts';
import { setCamera } from '../view/camera.ts';
import { frameItems } from '../view/framing.ts';
import { setPresentation } from '../view/presentation.ts';
import { setView } from '../view/view-settings.ts';
import type { Workbench } from '../workbench.ts';

export interface ViewingApi {
  camera(): CameraPose;
  setCamera(pose: Partial<CameraPose>): void;
  /** Brings nodes into view; with none, all the visible ones. */
  frame(ids?: readonly NodeId[]): void;
  settings(): ViewSettings;
  setSettings(settings: Partial<ViewSettings>): void;
  /** How the viewer shows the scene to a visitor. It holds only what has been set. */
  presentation(): Presentation;
  setPresentation(patch: Presentation): void;
  /** Whether a moving view is drawn smaller where the GPU cannot keep up. On by default. */
  setSteadyFrameRate(on: boolean): void;
  /** The nearest surface at a point of the viewport, in the canvas's own pixels. */
  pick(xPx: number, yPx: number): Promise<SurfacePoint | undefined>;
  render(options?: RenderOptions): Promise<Picture>;
  renderPng(options?: RenderOptions): Promise<PngPicture>;
}

export const viewingApi = (workbench: Workbench): ViewingApi => ({
  camera: () => structuredClone(workbench.session.getState().camera),
  setCamera: (patch) => setCamera(workbench, patch),
  frame: (ids) => frameItems(workbench, ids),
  settings: () => structuredClone(workbench.scene.view),
  setSettings: (settings) => setView(workbench, settings),
  presentation: () => structuredClone(workbench.scene.presentation ?? {}),
  setPresentation: (patch) => setPresentation(workbench, patch),
  setSteadyFrameRate: (on) => workbench.session.setState({ steadyFrameRate: on }),
  pick: (xPx, yPx) => pick(workbench, xPx, yPx),
  render: (options) => render(workbench.runtime, options),
  renderPng: (options) => renderPng(workbench.runtime, options),
});
