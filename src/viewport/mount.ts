import { currentScene, sceneStore } from '../scene/scene-store.ts';
import { sessionStore, type SessionState } from '../scene/session-store.ts';
import { attachViewport, requestFrame, setViewportSize } from '../workbench/view/frames.ts';
import { healthStore } from '../workbench/repair/health-store.ts';
import { alertOnFailure } from '../workbench/jobs.ts';
import { watchCanvasSize } from './canvas-size.ts';
import { listenToKeys } from './keyboard-input.ts';
import { ObjectTool } from './object-tool.ts';
import { listenToPointers } from './pointer-input.ts';
import { pointerToolStore, type Pointer, type PointerTool } from './pointer-tool.ts';
import { Presenter } from './presenter.ts';

/** What only the overlays show. The workbench itself follows whatever changes the engine's picture. */
const OVERLAY_STATE: readonly (keyof SessionState)[] = [
  'chosen',
  'viewOnly',
  'tool',
  'overlays',
  'bvhLines',
  'assets',
  'foundSoFar',
];

/**
 * An empty page draws nothing, and so compiles no shader and fetches no three.js. It does both while its first file is
 * read, unless the GPU is software and would take cores from the reading.
 */
function isNeeded(): boolean {
  const { jobs, gpu, foundSoFar } = sessionStore.getState();
  const isReading = jobs.some(({ progress = 0 }) => progress > 0);
  return (
    currentScene().nodes.length > 0 || foundSoFar !== undefined || (isReading && gpu.state === 'ready' && !gpu.software)
  );
}

/** Makes a canvas the viewport, and returns the function that undoes that. `onMenu` gets right clicks. */
export function mountViewport(canvas: HTMLCanvasElement, onMenu: (pointer: Pointer) => void): () => void {
  const mounted = new AbortController();
  const objectTool = new ObjectTool();
  const tool = (): PointerTool => pointerToolStore.getState().tools.at(-1) ?? objectTool;
  const presenter = new Presenter(canvas, tool);
  listenToPointers(canvas, tool, onMenu, mounted.signal);
  listenToKeys(canvas, tool, mounted.signal);

  let detach: (() => void) | undefined;
  const attachOnceNeeded = (): void => {
    if (!detach && isNeeded() && canvas.clientWidth > 0) detach = attachViewport(presenter);
  };
  const onSize = (widthPx: number, heightPx: number): void => {
    setViewportSize(widthPx, heightPx);
    attachOnceNeeded();
  };
  watchCanvasSize(canvas, onSize, mounted.signal);
  const subscriptions = [
    sceneStore.subscribe(attachOnceNeeded),
    sessionStore.subscribe(attachOnceNeeded),
    pointerToolStore.subscribe(requestFrame),
    healthStore.subscribe(requestFrame),
    sessionStore.subscribe((now, before) => OVERLAY_STATE.some((key) => now[key] !== before[key]) && requestFrame()),
  ];

  return () => {
    mounted.abort();
    for (const unsubscribe of subscriptions) unsubscribe();
    detach?.();
    void alertOnFailure(presenter.release());
  };
}
