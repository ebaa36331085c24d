import { takeTurns } from '../../geometry/work/in-spans.ts';
import { contentOf, difference, fewNames, type Difference } from '../../scene/difference.ts';
import type { Scene, SceneDocument } from '../../scene/document.ts';
import { holdsWork } from '../../scene/holds-work.ts';
import type { Step } from '../../scene/history.ts';
import { hashBlob } from '../../storage/hash.ts';
import type { EndedState, SavedScenes } from '../../storage/saved-scenes.ts';
import type { SceneClaim } from '../../storage/scene-claim.ts';
import type { Snapshot } from './document.ts';

interface Written {
  readonly document: SceneDocument;
  /** When the scene came to be like this, in milliseconds since 1970. */
  readonly savedAt: number;
  readonly isPinned?: boolean;
}

/** Such as `“bust.obj” was removed`. */
function inWords({ removed, added, changed }: Difference): string {
  const clauses = Object.entries({ removed, added, changed })
    .filter(([, names]) => names.length > 0)
    .map(([verb, names]) => `${fewNames(names)} ${names.length > 1 ? 'were' : 'was'} ${verb}`);
  return clauses.join(' and ') || 'the settings were changed';
}

async function endedBy(
  later: SceneDocument,
  { document, savedAt, isPinned }: Written,
): Promise<EndedState | undefined> {
  const differs = holdsWork(document) && difference(document, later);
  if (!differs) return undefined;
  await takeTurns();
  const endedAt = Date.now();
  return {
    id: (await hashBlob(new Blob([JSON.stringify(contentOf(document))]))).slice(0, 16),
    endedAt,
    lastedMs: endedAt - savedAt,
    change: inWords(differs),
    isPinned: isPinned ?? differs.losesWork,
    document,
  };
}

/** Writes one saved scene, and keeps what it was before each undo step. A drag is one step, however often it is saved. */
export class SceneWriter {
  readonly claim: SceneClaim;
  readonly #saved: SavedScenes;
  /** What the storage holds. The scene and its step are unknown until this tab has written it. */
  #last: (Written & { readonly scene?: Scene; readonly step?: Step }) | undefined;
  /** What it held before the last step began. */
  #beforeStep: Written | undefined;

  constructor(saved: SavedScenes, claim: SceneClaim, stored?: Written) {
    this.claim = claim;
    this.#saved = saved;
    this.#last = stored;
  }

  /** `step` is the undo step that led to `scene`. Calls must not overlap. */
  async write({ document, blobs }: Snapshot, scene: Scene, step: Step | undefined): Promise<void> {
    const last = this.#last;
    if (last?.scene === scene) return this.#saved.save(this.claim.id, document, blobs);
    const before = step && step === last?.step ? this.#beforeStep : last;
    await this.#saved.save(this.claim.id, document, blobs, before && (await endedBy(document, before)));
    this.#beforeStep = before;
    this.#last = { document, savedAt: Date.now(), scene, step };
  }

  /** Keeps the present state for the whole time once it ends, however little the next one differs. */
  pinPresent(): void {
    this.#last &&= { ...this.#last, isPinned: true };
  }

  deleteStates(): Promise<void> {
    this.#beforeStep = undefined;
    this.#last &&= { ...this.#last, step: undefined };
    return this.#saved.deleteStates(this.claim.id);
  }
}
