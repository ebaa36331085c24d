import type { Scene } from './document.ts';

/** Remembers what `derive` gave for the last scene that it was asked about. One result for each undo step would be too many. */
export function ofLatestScene<Result>(derive: (scene: Scene) => Result): (scene: Scene) => Result {
  let latest: { readonly scene: Scene; readonly result: Result } | undefined;
  return (scene) => {
    if (latest?.scene !== scene) latest = { scene, result: derive(scene) };
    return latest.result;
  };
}
