import { listenToPointers } from '../controls/pointers.ts';
import { watch } from '../runtime/watch.ts';
import { fitStore } from '../workbench/fit/store.ts';
import { repairStore } from '../workbench/repair/store.ts';
import type { SessionState } from '../workbench/session.ts';
import type { Workbench } from '../workbench/workbench.ts';
import { watchCanvasSize } from '../controls/canvas-size.ts';
import { listenToKeys } from './keyboard-input.ts';
import { ObjectTool } from './object-tool.ts';
import type { Pointer, PointerTool } from './pointer-tool.ts';
import { Presenter } from './presenter.ts';
import { steeringOf } from './steering.ts';
import { viewportStore } from './store.ts';

/** What only the overlays show. The runtime itself follows whatever changes the engine's picture. */
const OVERLAY_STATE: readonly (keyof SessionState)[] = [
  'selection',
  'selectedParts',
  'tool',
  'overlays',
  'bvhLines',
  'assets',
  'foundSoFar',
  'photo',
];

function overlayInputs(workbench: Workbench): unknown[] {
  const [{ tools, hits }, { checks, highlighted, comparison }] = [
    viewportStore(workbench).getState(),
    repairStore(workbench).getState(),
  ];
  const { showsCameras, shown } = fitStore(workbench).getState();
  const session = workbench.session.getState();
  return [
    ...OVERLAY_STATE.map((key) => session[key]),
    tools,
    hits,
    checks,
    highlighted,
    comparison,
    showsCameras,
    shown,
  ];
}

/**
 * An empty page draws nothing, and so compiles no shader and fetches no three.js. It does both while its first file is
 * read, unless the GPU is software and would take cores from the reading.
 */
function isNeeded(workbench: Workbench): boolean {
  const { jobs, gpu, foundSoFar } = workbench.session.getState();
  const isReading = jobs.some(({ progress = 0 }) => progress > 0);
  return (
    workbench.scene.nodes.length > 0 ||
    foundSoFar !== undefined ||
    (isReading && gpu.state === 'ready' && !gpu.software)
  );
}

/** Makes a canvas the viewport, and returns the function that undoes that. `onMenu` gets right clicks. */
export function mountViewport(
  workbench: Workbench,
  canvas: HTMLCanvasElement,
  onMenu: (pointer: Pointer) => void,
): () => void {
  const mounted = new AbortController();
  const objectTool = new ObjectTool(workbench);
  const tool = (): PointerTool => viewportStore(workbench).getState().tools.at(-1) ?? objectTool;
  const presenter = new Presenter(workbench, canvas, tool);
  listenToPointers(canvas, tool, steeringOf(workbench, canvas, onMenu, mounted.signal), mounted.signal);
  listenToKeys(workbench, canvas, tool, mounted.signal);

  let detach: (() => void) | undefined;
  const attachOnceNeeded = (): void => {
    if (!detach && isNeeded(workbench) && canvas.clientWidth > 0) detach = workbench.runtime.screen.attach(presenter);
  };
  const onSize = (widthPx: number, heightPx: number): void => {
    workbench.runtime.screen.resize(widthPx, heightPx);
    attachOnceNeeded();
  };
  watchCanvasSize(canvas, onSize, mounted.signal);
  const subscriptions = [
    workbench.history.subscribe(attachOnceNeeded),
    workbench.session.subscribe(attachOnceNeeded),
    watch(
      {
        sources: [workbench.session, viewportStore(workbench), repairStore(workbench), fitStore(workbench)],
        inputs: () => overlayInputs(workbench),
      },
      workbench.runtime.screen.present,
    ),
  ];

  return () => {
    mounted.abort();
    for (const unsubscribe of subscriptions) unsubscribe();
    detach?.();
    void workbench.jobs.alertOnFailure(presenter.release());
  };
}
