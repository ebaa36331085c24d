import { createStore, type StoreApi } from 'zustand/vanilla';
import { onLeavingScene } from '../workbench/opening.ts';
import { workbench } from './page-workbench.ts';

/**
 * What a panel's user has chosen, by the id of the object that it was chosen for. It outlasts the panel, and ends with
 * the scene, since a project that is opened again has the same ids.
 */
export function createObjectSettings<Settings>(): StoreApi<Readonly<Record<string, Settings | undefined>>> {
  const store = createStore<Readonly<Record<string, Settings | undefined>>>(() => ({}));
  onLeavingScene(workbench, async () => store.setState({}, true));
  return store;
}
