import { idle } from '../workbench/idle.ts';
import { openWhenReady } from './files/open-when-ready.ts';

interface LaunchQueue {
  setConsumer(consumer: (launch: { readonly files: readonly FileSystemFileHandle[] }) => void): void;
}

/** Keeps the app for offline use, and opens the project files that the system hands to the installed app. */
export async function install(): Promise<void> {
  (window as { launchQueue?: LaunchQueue }).launchQueue?.setConsumer(({ files }) => {
    if (files.length === 0) return;
    openWhenReady(Promise.all(files.map(async (handle) => ({ path: handle.name, blob: await handle.getFile() }))));
  });
  if (!import.meta.env.PROD) return;
  // Whatever the page is opening gets the network first.
  await idle();
  // Some browsers and certificates allow no service worker. The app then needs its network, and nothing else changes.
  await navigator.serviceWorker?.register('service-worker.js').catch(() => undefined);
}
