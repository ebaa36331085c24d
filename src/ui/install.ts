import { appUrl, buildId } from '../workbench/documents/address.ts';
import { openWhenReady } from './files/open-when-ready.ts';
import { workbench } from './page-workbench.ts';

interface LaunchQueue {
  setConsumer(consumer: (launch: { readonly files: readonly FileSystemFileHandle[] }) => void): void;
}

/** Holds a lock for as long as the tab lives, which tells the service worker whose files the tab still needs. */
export function holdBuild(): void {
  const build = buildId();
  if (!build) return;
  // A frame that is denied storage has no locks, and no service worker either.
  navigator.locks
    ?.request(`tessera ${appUrl()} ${build}`, { mode: 'shared' }, () => new Promise(() => undefined))
    .catch(() => undefined);
}

async function startServiceWorker(): Promise<void> {
  const registration = await navigator.serviceWorker.register('service-worker.js');
  registration.active?.postMessage('A tab has opened.');
  // This build's files must be kept before the next deployment takes them off the host.
  await registration.update();
}

/** Keeps the app for offline use, and opens the project files that the system hands to the installed app. */
export async function install(): Promise<void> {
  (window as { launchQueue?: LaunchQueue }).launchQueue?.setConsumer(({ files }) => {
    if (files.length === 0) return;
    openWhenReady(Promise.all(files.map(async (handle) => ({ path: handle.name, blob: await handle.getFile() }))));
  });
  if (!import.meta.env.PROD) return;
  // Whatever the page is opening gets the network first.
  await workbench.jobs.idle();
  // Some browsers and certificates allow no service worker. The app then needs its network, and nothing else changes.
  await startServiceWorker().catch(() => undefined);
}
