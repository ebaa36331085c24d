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

/** The camera and pictures. See docs/reference/drawing.md. */
export interface ViewingApi {
  /** Returns the viewport's camera. */
  camera(): CameraPose;
  /** Sets any part of the camera. The camera is saved, but its moves are not undo steps. */
  setCamera(pose: Partial<CameraPose>): void;
  /** Brings items into view from the present direction. Without ids, it frames all visible objects. */
  frame(ids?: readonly NodeId[]): void;
  /** Returns the view settings. */
  settings(): ViewSettings;
  /** Changes any of the view settings. */
  setSettings(settings: Partial<ViewSettings>): void;
  /** Returns how the viewer shows the scene to a visitor. It holds only what has been set. */
  presentation(): Presentation;
  /** Changes any of those settings. `undefined` brings back a default. */
  setPresentation(patch: Presentation): void;
  /**
   * Sets whether a moving view is drawn smaller when the GPU cannot keep up. It is on by default, and `idle` waits for
   * the full picture.
   */
  setSteadyFrameRate(on: boolean): void;
  /**
   * Sets whether the viewport leaves out shadows, ambient occlusion and edge lines, to spare a slow GPU. The scene keeps its
   * own settings for them.
   */
  setPlainPicture(on: boolean): void;
  /**
   * Returns the nearest mesh, point, line or splat surface at a place in the viewport. The place is in the pixels of
   * the canvas's `width` and `height`, from the top left.
   */
  pick(xPx: number, yPx: number): Promise<SurfacePoint | undefined>;
  /** Draws off screen, without overlays. `pixels` holds RGBA bytes, by rows from the top. */
  render(options?: RenderOptions): Promise<Picture>;
  /** Draws as `render` does, and returns a PNG. It holds only a band of rows at a time, so use it for posters. */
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
  setPlainPicture: (on) => workbench.session.setState({ plainPicture: on }),
  pick: (xPx, yPx) => pick(workbench, xPx, yPx),
  render: (options) => render(workbench.runtime, options),
  renderPng: (options) => renderPng(workbench.runtime, options),
});
