import type { DeviceOptions } from '../engine/gpu/device.ts';
import { sceneStore } from '../scene/scene-store.ts';
import { sessionStore, type SessionState } from '../scene/session-store.ts';
import { linkFragment } from './documents/address.ts';
import { tessera } from './api.ts';
import { startAutosave } from './documents/autosave.ts';
import { bvhFollower } from './rays/bvh.ts';
import { whileOpening } from './documents/document.ts';
import { engineStore, startEngine } from './engine.ts';
import { fitFollower } from './fit/store.ts';
import { redraw, viewportStore } from './view/frames.ts';
import { trackWork } from './idle.ts';
import { openLink, watchLinks } from './documents/open-link.ts';
import { openUrls } from './files/open-urls.ts';
import { residencyFollower } from './residency.ts';
import { forgetMissingNodes } from './editing/select.ts';
import { splatEditsFollower } from './splats/residency.ts';

export interface StartOptions extends DeviceOptions {
  /** Restores the tab's scene, and saves it as it changes. */
  readonly autosave?: boolean;
  /** By default those of the page's `?load=`. */
  readonly loadUrls?: readonly string[];
}

function followScene(): void {
  redraw();
  bvhFollower.request();
  residencyFollower.request();
  splatEditsFollower.request();
  fitFollower.request();
}

function followSession(now: SessionState, before: SessionState): void {
  if (now.camera !== before.camera || now.background !== before.background || now.heatMap !== before.heatMap) redraw();
  if (now.timeline !== before.timeline) {
    redraw();
    bvhFollower.request();
  }
  const showsOtherBoxes = now.bvhLevel !== undefined && now.selection !== before.selection;
  if (now.bvhLevel !== before.bvhLevel || showsOtherBoxes) bvhFollower.request();
}

/**
 * Installs `window.tessera`, gets a GPU, and opens what the page's address or the last visit left. Call it once. Without
 * WebGPU it still resolves, and the session's `gpu` tells why.
 */
export function startWorkbench(options: StartOptions = {}): Promise<void> {
  const { autosave = false, loadUrls = new URLSearchParams(location.search).getAll('load'), portable } = options;
  window.tessera = tessera;
  sceneStore.subscribe((now, before) => {
    if (now.scene === before.scene) return;
    forgetMissingNodes();
    followScene();
  });
  engineStore.subscribe(followScene);
  viewportStore.subscribe(followScene);
  sessionStore.subscribe(followSession);
  watchLinks();

  const start = async (): Promise<void> => {
    const engine = startEngine({ portable }).catch(() => undefined);
    const linked = linkFragment() !== '';
    const addressOpensScene = linked || loadUrls.length > 0;
    const restored = await whileOpening(async () => (await engine) && autosave && startAutosave(addressOpensScene));
    if (!(await engine) || restored) return;
    if (linked) await openLink();
    if (loadUrls.length > 0) await openUrls(loadUrls);
  };
  return trackWork(start());
}
