/** The script of `viewer.html`, and of `index.html` when that is opened with a view-only link. */
import './viewer/page.css';
import { onceForEach } from './geometry/work/once-for-each.ts';
import type { SceneRuntime } from './runtime/scene-runtime.ts';
import { isLinkFragment } from './storage/links/fragment.ts';
import './viewer/library.ts';
import type { Tessera } from './workbench/api/tessera.ts';

const viewer = document.querySelector('tessera-viewer') ?? document.createElement('tessera-viewer');
if (!viewer.isConnected) document.body.replaceChildren(viewer);

const scriptingFor = onceForEach(async (runtime: SceneRuntime) =>
  (await import('./workbench/api/attach.ts')).attachWorkbench(runtime),
);

async function loadScripting(): Promise<ReturnType<typeof scriptingFor>> {
  // The element opens its scene in a microtask.
  await Promise.resolve();
  if (!viewer.runtime) throw new Error('This page shows no scene.');
  return scriptingFor(viewer.runtime);
}

/** Each call fetches the API and returns a promise of its result. The first to finish puts the API itself in this one's place. */
window.tessera = new Proxy({} as Tessera, {
  get: (_, name) =>
    typeof name === 'symbol' || name === 'then' || name === 'toJSON'
      ? undefined
      : async (...given: unknown[]) => {
          window.tessera = (await loadScripting()).api;
          return Reflect.apply(Reflect.get(window.tessera, name), window.tessera, given);
        },
});

viewer.deriveGround = async (start) => (await loadScripting()).deriveGround(start);
viewer.addEventListener('titlechange', () => (document.title = viewer.sceneTitle));

if (!viewer.src) {
  if (isLinkFragment(location.hash)) viewer.src = location.href;
  // A link that is pasted into the tab changes only the fragment, and may be one for the editor.
  addEventListener('hashchange', () => location.reload());
}
