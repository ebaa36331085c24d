import type { CameraPose, NodeId, ViewSettings } from '../../scene/document.ts';
import { currentScene } from '../../scene/scene-store.ts';
import { sessionStore } from '../../scene/session-store.ts';
import { setCamera } from '../view/camera.ts';
import { frameNodes } from '../view/framing.ts';
import { pick, type Pick } from '../rays/pick.ts';
import { render, renderPng, type Picture, type PngPicture, type RenderOptions } from '../view/render.ts';
import { setView } from '../view/view-settings.ts';

export interface ViewingApi {
  camera(): CameraPose;
  setCamera(pose: Partial<CameraPose>): void;
  /** Brings nodes into view; with none, all the visible ones. */
  frame(ids?: readonly NodeId[]): void;
  settings(): ViewSettings;
  setSettings(settings: Partial<ViewSettings>): void;
  /** Whether a moving view is drawn smaller where the GPU cannot keep up. On by default. */
  setSteadyFrameRate(on: boolean): void;
  /** The nearest surface at a point of the viewport, in the canvas's own pixels. */
  pick(xPx: number, yPx: number): Promise<Pick | undefined>;
  render(options?: RenderOptions): Promise<Picture>;
  renderPng(options?: RenderOptions): Promise<PngPicture>;
}

export const viewingApi: ViewingApi = {
  camera: () => structuredClone(sessionStore.getState().camera),
  setCamera,
  frame: frameNodes,
  settings: () => structuredClone(currentScene().view),
  setSettings: (settings) => setView(settings),
  setSteadyFrameRate: (on) => sessionStore.setState({ steadyFrameRate: on }),
  pick,
  render,
  renderPng,
};
