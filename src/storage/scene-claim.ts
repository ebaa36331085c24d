import { newId } from '../scene/document.ts';

const LOCK_PREFIX = 'tessera.scene/';
const TAB_KEY = 'tessera.tab/1';

/** The sole right to write one saved scene. It is a Web Lock, so it ends with the tab, however the tab ends. */
export interface SceneClaim {
  readonly id: string;
  readonly release: () => void;
}

/** Nothing if another tab holds the scene. */
export function claimScene(id: string): Promise<SceneClaim | undefined> {
  return new Promise((resolve, reject) => {
    const hold = (lock: Lock | null): Promise<void> | void =>
      lock ? new Promise((release) => resolve({ id, release })) : resolve(undefined);
    navigator.locks.request(LOCK_PREFIX + id, { ifAvailable: true }, hold).catch(reject);
  });
}

export async function claimNewScene(): Promise<SceneClaim> {
  return (await claimScene(newId())) ?? claimNewScene();
}

export async function claimedScenes(): Promise<Set<string>> {
  const { held = [] } = await navigator.locks.query();
  const names = held.map(({ name = '' }) => name).filter((name) => name.startsWith(LOCK_PREFIX));
  return new Set(names.map((name) => name.slice(LOCK_PREFIX.length)));
}

/** What a tab remembers across a reload. A duplicated tab starts with a copy. */
export interface TabMemory {
  readonly scene: string;
  /** The query and fragment that the scene grew from. */
  readonly address: string;
}

export function rememberTab(memory: TabMemory): void {
  sessionStorage.setItem(TAB_KEY, JSON.stringify(memory));
}

export function recallTab(): Partial<TabMemory> {
  try {
    return { ...(JSON.parse(sessionStorage.getItem(TAB_KEY) ?? '{}') as object) };
  } catch {
    return {};
  }
}
