import pLimit from 'p-limit';
import type { Frame } from '../../engine/frame/frame-renderer.ts';
import type { GpuModel } from '../../engine/frame/gpu-model.ts';
import type { FrameObject } from '../../engine/frame/request.ts';
import { USUAL_SCRATCH_SLACK } from '../../engine/gpu/memory.ts';
import type { Camera } from '../../geometry/cameras/camera.ts';
import type { AssetId, CameraPose, NodeId, SceneNode } from '../../scene/document.ts';
import { editKeyOf } from '../../scene/splat-nodes.ts';
import type { Engine } from '../engine.ts';
import { visibleNodes } from '../node-bounds.ts';
import type { Reaction } from '../reaction.ts';
import { Budgeter, type Budget } from './budget.ts';
import { NO_LEVEL } from './choose-levels.ts';
import { affordable, drawable, planFor } from './demand.ts';
import { FADE_MS, fadeTowards } from './fades.ts';
import { FileLoader, NO_DEMAND } from './file-loader.ts';
import { StreamedAsset, type StreamedFile } from './streamed-asset.ts';
import { levelsWhere, StreamedNode, type Piece } from './streamed-node.ts';
import type { StillRequest } from './still.ts';
import { Surveyor, type ViewPhase } from './survey.ts';
import { isStreamed, replaceByWhole } from './whole.ts';

/** What a frame shows of the streamed objects. */
export interface StreamedView {
  /** Every chunk in view shows some level. */
  readonly isCovered: boolean;
  readonly isSharp: boolean;
  readonly splats: number;
}

export interface ShownStream {
  readonly node: SceneNode;
  readonly stream: StreamedNode;
}

const NOTHING_STREAMED: StreamedView = { isCovered: true, isSharp: true, splats: 0 };
/** The rest of the budget of splats is for the levels that are fading. */
const STEADY_SHARE = 0.9;
const PLAN_MS = 60;
/** The number of splats swings widely, and all frames share the scratch of the largest. */
const SCRATCH_SLACK = 64;
/** When the pool has grown by this much, it holds buffers that a frame has outgrown. */
const OUTGROWN_BYTES = 32 << 20;
/** What a frame borrows, which the budget counts by its splats. */
const PASSING_OWNERS = ['scratch', 'readback'];

/** Draws streamed objects by view on one engine. See docs/internals/streaming.md. */
export class Streamer {
  readonly loader: FileLoader;
  /** Resolves when the scratch that was last given up is gone. A frame before that would have it twice over. */
  freeing: Promise<unknown> = Promise.resolve();
  readonly #engine: Engine;
  readonly #budgeter: Budgeter;
  readonly #surveyor: Surveyor;
  readonly #assets = new Map<AssetId, StreamedAsset>();
  readonly #nodes = new Map<NodeId, StreamedNode>();
  readonly #following: Reaction;
  readonly #stills = pLimit(1);
  /** What could not be prepared. It has been told, and is not tried again while it stays the same. */
  #refused = new Set<string>();
  #lacking: readonly StreamedFile[] = [];
  #pose: CameraPose | undefined;
  #phase: ViewPhase = { hasMoved: false, isChanging: false, isLimited: false };
  #plannedAtMs = -Infinity;
  /** The idle scratch after one frame. Absent until a frame has been drawn since the pool was emptied. */
  #frameBytes: number | undefined;

  constructor(engine: Engine) {
    const { runtime } = (this.#engine = engine);
    this.#budgeter = new Budgeter(engine.gpu);
    this.#surveyor = new Surveyor(engine.gpu);
    this.loader = new FileLoader(engine, {
      onEvict: (file) => {
        for (const stream of this.#nodes.values()) {
          stream.edits?.drop(file);
          if (this.loader.drawn.has(file)) stream.sets = new Map();
        }
      },
      onProgress: () => this.#tellProgress(),
    });
    this.#following = engine.react({
      sources: [runtime.history, runtime.session],
      inputs() {
        const { assets, bvhView } = runtime.session.getState();
        return [runtime.scene.nodes, runtime.scene.view.traced, assets, bvhView.costMap];
      },
      run: () => this.#followScene(),
    });
  }

  /** The visible objects that can be drawn. One that has just come must not show what its edits remove. */
  get shown(): ShownStream[] {
    return this.#engine.runtime.scene.nodes.flatMap((node) => {
      const stream = node.visible && this.#streamOf(node);
      return stream && (!node.splatEdits || stream.edits || stream.sets.size > 0) ? { node, stream } : [];
    });
  }

  get budget(): Budget {
    const { gpu, runtime } = this.#engine;
    const { budget, owners } = gpu.memory.report();
    const held = owners.reduce((sum, { owner, bytes }) => sum + (PASSING_OWNERS.includes(owner) ? 0 : bytes), 0);
    return this.#budgeter.budgetFor(budget - held + this.loader.heldBytes, runtime.session.getState().splatBudget);
  }

  /** With the splats that were last chosen for it. */
  modelOf(node: SceneNode, base: GpuModel): GpuModel | undefined {
    const stream = this.#streamOf(node);
    if (node.splatEdits && !stream?.edits && !stream?.sets.size) return undefined;
    return base.withSplats([...(stream?.sets.keys() ?? [])]);
  }

  caughtUp(): Promise<void> {
    return this.#following.caughtUp();
  }

  /** Chooses what the viewport's next frame draws, and what to fetch. Call it in the engine's turn. */
  follow(camera: Camera): StreamedView {
    const { gpu, runtime } = this.#engine;
    const { shown, loader } = this;
    if (shown.length === 0) {
      if (this.#assets.size > 0) this.rest();
      return NOTHING_STREAMED;
    }
    const { camera: pose } = runtime.session.getState();
    const hasMoved = pose !== this.#pose;
    this.#pose = pose;
    if (hasMoved) {
      loader.forgive();
      for (const { stream } of shown) stream.favoured.set(stream.shown);
    }
    const { splats: mostSplats, ...memory } = this.budget;
    const budget = { ...memory, splats: STEADY_SHARE * mostSplats };
    const sightings = affordable(
      shown.flatMap(({ node, stream }) => stream.sight(node, camera, true)),
      budget,
    );
    let present = drawable(sightings, budget.splats);
    // A moving view has other needs in a moment anyway. The frame that this asks for plans again.
    let { isLimited } = this.#phase;
    const isPlanned = !hasMoved || performance.now() - this.#plannedAtMs >= PLAN_MS;
    if (isPlanned) {
      const baseFiles = [...new Set(shown.flatMap(({ stream }) => stream.asset.baseFiles))];
      const plan = planFor(sightings, present, baseFiles, budget);
      [this.#lacking, isLimited, this.#plannedAtMs] = [plan.lacking, plan.isLimited, performance.now()];
      if (this.#stills.activeCount === 0) loader.ask(plan);
    }
    const isGone = ({ stream, chunk }: (typeof sightings)[number], at: number): boolean =>
      present.levels[at] !== NO_LEVEL && !stream.canDraw(stream.fileOf(chunk, present.levels[at]));
    if (sightings.some(isGone)) present = drawable(sightings, budget.splats);

    // A software GPU would draw a fade as one more slow frame.
    const fading = { nowMs: performance.now(), fadeMs: gpu.adapter.software ? 0 : FADE_MS, mostSplats };
    const { pieces, isFading } = fadeTowards(sightings, present.levels, fading);
    const splats = this.show(shown, pieces);
    const isEditing = shown.some(({ stream }) => stream.edits?.isBusy);
    this.#phase = { hasMoved, isLimited, isChanging: this.#lacking.length > 0 || isFading || isEditing };
    if (isFading || !isPlanned || (hasMoved && isLimited)) loader.changes.announce();
    this.#tellProgress();
    const isAwaited = (at: number): boolean => levelsWhere(sightings[at], (file) => !file?.failure) !== 0;
    const isCovered = present.levels.every((level, at) => level !== NO_LEVEL || !isAwaited(at));
    const isSettled = isPlanned && !this.#phase.isChanging && !(splats > 0 && this.#surveyor.isOwed(this.#phase));
    return { isCovered, isSharp: isCovered && isSettled, splats };
  }

  /** Makes these pieces what `modelOf` gives, and returns how many splats they have. Call it in the engine's turn. */
  show(shown: readonly ShownStream[], pieces: readonly Piece[]): number {
    this.loader.drawn = new Set(pieces.map(({ file }) => file));
    const byStream = Map.groupBy(pieces, ({ stream }) => stream);
    for (const stream of this.#nodes.values()) stream.sets = new Map();
    for (const { stream } of shown) stream.show(byStream.get(stream) ?? []);
    return pieces.reduce((sum, { count }) => sum + count, 0);
  }

  /** Learns from the frame that `follow` chose for. Call it as soon as that is submitted. */
  noteFrame(frame: Frame, objects: readonly FrameObject[], { splats, isCovered }: StreamedView): void {
    if (splats === 0) return;
    const [engine, phase] = [this.#engine, this.#phase];
    this.#dropOutgrownScratch();
    this.loader.pace.noteFrame(phase.hasMoved);
    if (phase.hasMoved)
      frame.report.then(
        ({ passTimes }) => this.#budgeter.noteFrame(splats, passTimes),
        () => undefined,
      );
    if (!isCovered) return;
    const streams = this.shown.map(({ stream }) => stream);
    const surveying = this.#surveyor.follow(phase, frame.slots, objects, streams)?.then(this.loader.changes.announce);
    if (surveying) void engine.runtime.jobs.alertOnFailure(engine.unlessLost(surveying));
  }

  /** Calls `draw` in the engine's turn, with the streamed objects as a still needs them. */
  withStill<Result>(request: StillRequest, draw: () => Promise<Result>): Promise<Result> {
    const engine = this.#engine;
    if (this.shown.length === 0) return engine.inTurn(draw);
    const still = this.#stills(async () => (await import('./still.ts')).drawStill(engine, request, draw));
    return still.finally(() => setTimeout(this.loader.changes.announce));
  }

  /** Stops fetching, and lets every file be evicted. Call it in the engine's turn. */
  rest(): void {
    this.#lacking = [];
    this.#engine.gpu.memory.scratchSlack = USUAL_SCRATCH_SLACK;
    this.show([], []);
    if (this.#stills.activeCount === 0) this.loader.ask(NO_DEMAND);
    this.#tellProgress();
  }

  release(): void {
    this.#keepOnly([]);
  }

  #streamOf(node: SceneNode): StreamedNode | undefined {
    const { models, files } = this.#engine.runtime;
    const levels = models.loaded(node.asset)?.levels;
    if (!levels) return undefined;
    let asset = this.#assets.get(node.asset);
    if (!asset)
      this.#assets.set(node.asset, (asset = new StreamedAsset(node.asset, levels, files.content(node.asset))));
    if (this.#nodes.get(node.id)?.asset !== asset) {
      this.#nodes.get(node.id)?.edits?.release();
      this.#nodes.set(node.id, new StreamedNode(asset));
    }
    return this.#nodes.get(node.id);
  }

  #dropOutgrownScratch(): void {
    const { memory } = this.#engine.gpu;
    const { pooled } = memory.report();
    memory.scratchSlack = SCRATCH_SLACK;
    this.#frameBytes = Math.min(pooled, this.#frameBytes ?? pooled);
    if (pooled < this.#frameBytes + OUTGROWN_BYTES) return;
    this.#frameBytes = undefined;
    memory.trim();
    this.freeing = memory.settled().catch(() => undefined);
  }

  #tellProgress(): void {
    const { arrivedBytes, skipped } = this.loader;
    const { lacking, partial } = this.loader.progressOf(this.#lacking);
    this.#engine.runtime.detail.noteStreaming({ arrived: arrivedBytes + partial, lacking, skipped });
  }

  #keepOnly(nodes: readonly SceneNode[]): void {
    for (const [id, { edits }] of this.#nodes) {
      if (nodes.some((node) => node.id === id)) continue;
      edits?.release();
      this.#nodes.delete(id);
    }
    for (const [id, asset] of this.#assets) {
      if (nodes.some((node) => node.asset === id)) continue;
      this.loader.drop((file) => file.asset === asset);
      this.#assets.delete(id);
    }
  }

  async #followScene(): Promise<void> {
    const engine = this.#engine;
    const { runtime } = engine;
    const streamed = (): SceneNode[] => runtime.scene.nodes.filter((node) => isStreamed(runtime, node));
    if (this.#assets.size + streamed().length === 0) return;
    await engine.inTurn(() => this.#keepOnly(streamed().filter(({ asset }) => runtime.models.loaded(asset)?.levels)));
    const [before, refused] = [this.#refused, (this.#refused = new Set<string>())];
    const attempt = async (key: string, work: () => Promise<void>): Promise<void> => {
      if (before.has(key) || !(await runtime.jobs.alertOnFailure(work().then(() => true)))) refused.add(key);
    };
    const need = runtime.scene.view.traced
      ? 'path tracing'
      : runtime.session.getState().bvhView.costMap && 'the cost map';
    for (const node of streamed()) {
      if (need && node.visible) await attempt(`${need} ${node.asset}`, () => replaceByWhole(runtime, [node], need));
      if (isStreamed(runtime, node)) await attempt(`${node.id} ${editKeyOf(node)}`, () => this.#applyEdits(node));
    }
  }

  async #applyEdits(node: SceneNode): Promise<void> {
    const stream = this.#streamOf(node);
    if (stream && stream.edits?.key === (node.splatEdits && editKeyOf(node))) return;
    let edits: StreamedNode['edits'];
    try {
      if (node.splatEdits)
        edits = await (await import('./streamed-edits.ts')).prepareEdits(this.#engine, node, stream?.asset);
      // What is in view stays as it was meanwhile, and so has no holes.
      await edits?.prepareAll(Array.from(stream!.sets.values(), ([{ file }]) => file));
    } finally {
      await this.#engine.inTurn(() => {
        if (!stream || this.#nodes.get(node.id) !== stream) return edits?.release();
        stream.edits?.release();
        [stream.edits, stream.sets] = [edits, new Map()];
        this.loader.changes.announce();
      });
    }
  }
}

export const showsStreamed = ({ runtime }: Engine): boolean =>
  visibleNodes(runtime).some((node) => isStreamed(runtime, node));
