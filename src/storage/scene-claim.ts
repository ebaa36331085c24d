import { newId } from '../scene/document.ts';

const LOCK_PREFIX = 'tessera.scene/';
const FIT_LOCK_PREFIX = 'tessera.fit/';
const TAB_KEY = 'tessera.tab/1';
/** Where a tab remembers the id of its search for poses across a reload. */
export const SEARCH_TAB_KEY = 'tessera.search/1';

/** The sole right to write a saved scene, or a fit in one. It is a Web Lock, so it ends with the tab, however the tab ends. */
export interface SceneClaim {
  readonly id: string;
  readonly release: () => void;
}

/** Nothing if another tab holds it. */
function claim(prefix: string, id: string): Promise<SceneClaim | undefined> {
  return new Promise((resolve, reject) => {
    const hold = (lock: Lock | null): Promise<void> | void =>
      lock ? new Promise((release) => resolve({ id, release })) : resolve(undefined);
    navigator.locks.request(prefix + id, { ifAvailable: true }, hold).catch(reject);
  });
}

export const claimScene = (id: string): Promise<SceneClaim | undefined> => claim(LOCK_PREFIX, id);

/** Copies of a scene have the same node ids, and so the same checkpoints. */
export const claimFit = (node: string): Promise<SceneClaim | undefined> => claim(FIT_LOCK_PREFIX, node);

export async function claimNewScene(): Promise<SceneClaim> {
  return (await claimScene(newId())) ?? claimNewScene();
}

async function claimed(prefix: string): Promise<Set<string>> {
  const { held = [] } = await navigator.locks.query();
  const names = held.map(({ name = '' }) => name).filter((name) => name.startsWith(prefix));
  return new Set(names.map((name) => name.slice(prefix.length)));
}

export const claimedScenes = (): Promise<Set<string>> => claimed(LOCK_PREFIX);

export const claimedFits = (): Promise<Set<string>> => claimed(FIT_LOCK_PREFIX);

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

export function recallSearch(): string | undefined {
  try {
    return sessionStorage.getItem(SEARCH_TAB_KEY) ?? undefined;
  } catch {
    return undefined;
  }
}
