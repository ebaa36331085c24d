import { naming } from '../formats/format-error.ts';
import type { AssetFiles } from '../formats/source.ts';
import type { Model } from '../geometry/model.ts';
import type { OpenOptions } from './open.ts';
import { runInWorker } from './worker/pool.ts';

/** `openAsset` off the main thread, for browsers. Cancelling stops the work at once. */
export function openInWorker(asset: AssetFiles, options: OpenOptions = {}): Promise<Model> {
  // Only these fields are sent: a caller's object may carry more, which need not be cloneable.
  const files = asset.files.map(({ path, blob }) => ({ path, blob }));
  const opening = naming(asset.name, () =>
    runInWorker('open', { name: asset.name, entry: asset.entry, files }, options),
  );
  return opening.finally(() => options.signal?.throwIfAborted());
}
