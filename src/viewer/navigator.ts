import { HEADINGS, SPRINT } from '../controls/flight-keys.ts';
import { targetDistance } from '../controls/navigation.ts';
import { listenToPointers, type Pointer } from '../controls/pointers.ts';
import { messageOf } from '../formats/format-error.ts';
import * as vec3 from '../geometry/maths/vec3.ts';
import type { Vec3 } from '../geometry/maths/vec3.ts';
import { Changes } from '../runtime/watch.ts';
import type { Navigation } from '../scene/schema/presentation.ts';
import { surfaceAt } from './canvas.ts';
import { flying, orbiting, type MoveContext, type Moves } from './moves.ts';
import type { Walking } from './walking.ts';

/** Right, up and forward. The arrows to the sides turn instead, as do all four in an orbit. */
const TRAVEL_KEYS: Partial<Record<string, Vec3>> = {
  ...HEADINGS,
  ArrowUp: [0, 0, 1],
  ArrowDown: [0, 0, -1],
  Equal: [0, 0, 1],
  Minus: [0, 0, -1],
  NumpadAdd: [0, 0, 1],
  NumpadSubtract: [0, 0, -1],
};
/** The drag that a key stands for. */
const TURN_KEYS: Partial<Record<string, Vec3>> = {
  ArrowLeft: [1, 0, 0],
  ArrowRight: [-1, 0, 0],
  ArrowUp: [0, 1, 0],
  ArrowDown: [0, -1, 0],
};
/** In heights of the canvas a second. */
const TURN_PACE = { orbit: 0.35, fly: 1.3, walk: 1.3 };
/** A press that ends before the next frame still moves the camera as far as in this time. */
const LEAST_PRESS_SECONDS = 0.05;

/** Gives the file of the collision surface, or undefined if the scene turns out to have none. */
export type GroundSource = () => Promise<Blob | undefined>;

/** Turns mouse, touch and keys into moves of the camera, in the way that the visitor has chosen. */
export class Navigator {
  /** Announces another `navigation`. */
  readonly changes = new Changes();
  /** Announces each input that moves the camera. */
  readonly inputs = new Changes();
  /** Announces each click or tap on the picture. */
  readonly taps = new Changes();
  navigation: Navigation = 'orbit';
  readonly #context: MoveContext;
  readonly #ground: GroundSource | undefined;
  /** The keys that are down, each with whether it has moved the camera yet. */
  readonly #held = new Map<string, boolean>();
  #moves: Moves | undefined;
  #walking: Promise<Walking> | undefined;
  #isSprinting = false;

  /** `ground` is absent for a scene that is known to have none. */
  constructor(context: MoveContext, keys: HTMLElement, ground: GroundSource | undefined, signal: AbortSignal) {
    [this.#context, this.#ground, this.#moves] = [context, ground, orbiting(context)];
    const { canvas } = context;
    const goTo = ({ at }: Pointer): void =>
      void context.runtime.jobs.alertOnFailure(
        surfaceAt(canvas, context.runtime, at).then((point) => point && this.#steer((moves) => moves.goTo(point))),
      );
    const handler = {
      click: (pointer: Pointer) => {
        this.taps.announce();
        if (this.navigation !== 'orbit') goTo(pointer);
      },
      doubleClick: (pointer: Pointer) => this.navigation === 'orbit' && goTo(pointer),
    };
    listenToPointers(
      canvas,
      () => handler,
      {
        drag: (button, { shift }) => ({
          move: (_, by) => this.#steer((moves) => (button === 0 && !shift ? moves.drag(by) : moves.pan(by))),
        }),
        pan: (by) => this.#steer((moves) => moves.pan(by)),
        zoom: (factor, fromCentre) => this.#steer((moves) => moves.zoom(factor, fromCentre)),
      },
      signal,
    );
    for (const type of ['keydown', 'keyup'] as const)
      keys.addEventListener(type, (event) => this.#onKey(event), { signal });
    // A key that is let go elsewhere sends no event here.
    keys.addEventListener('focusout', () => this.#held.clear(), { signal });
  }

  get canWalk(): boolean {
    return this.#ground !== undefined;
  }

  /** With `stays`, the camera keeps its view until the visitor first moves it. */
  async choose(navigation: Navigation, stays = false): Promise<void> {
    const before = this.navigation;
    if (!stays) this.inputs.announce();
    this.navigation = navigation;
    this.#moves = navigation === 'walk' ? undefined : (navigation === 'fly' ? flying : orbiting)(this.#context);
    this.changes.announce();
    if (navigation === 'orbit' && before !== 'orbit' && !stays) await this.#aimAtMiddle();
    if (navigation !== 'walk') return;
    try {
      const walking = await (this.#walking ??= this.#loadWalking());
      if (this.navigation !== 'walk') return;
      this.#moves = walking;
      if (!stays) walking.land();
    } catch (error) {
      this.#walking = undefined;
      if (this.navigation === 'walk') await this.choose(before === 'walk' ? 'fly' : before, true);
      throw error;
    }
  }

  async #loadWalking(): Promise<Walking> {
    const [{ Walking }, file] = await Promise.all([import('./walking.ts'), this.#ground?.()]);
    if (!file) throw new Error('This scene has no ground to walk on.');
    return Walking.on(file, this.#context);
  }

  /** An orbit then turns about what is seen, and not about a point in the air. The picture stays as it is. */
  async #aimAtMiddle(): Promise<void> {
    const { runtime, pilot, canvas } = this.#context;
    pilot.stop();
    const point = await surfaceAt(canvas, runtime, [canvas.clientWidth / 2, canvas.clientHeight / 2]);
    const { pose } = pilot;
    const share = point && vec3.distance(point, pose.position) / targetDistance(pose);
    if (share) pilot.set({ ...pose, target: vec3.between(pose.position, pose.target, share) });
  }

  get #isBusy(): boolean {
    return !this.#moves || !!this.#moves.isLanding;
  }

  /** An input ends a glide or a route, but not the keys that are held. */
  #steer(move: (moves: Moves) => void): void {
    if (this.#isBusy) return;
    const { pilot, runtime } = this.#context;
    this.inputs.announce();
    pilot.stop();
    try {
      move(this.#moves!);
    } catch (error) {
      runtime.jobs.alert(messageOf(error));
      void this.choose('fly', true);
    }
  }

  #onKey(event: KeyboardEvent): void {
    const { code, type, target } = event;
    this.#isSprinting = event.shiftKey;
    const isOthers =
      event.ctrlKey || event.metaKey || event.altKey || (target as Element).matches('input, select, .words');
    if (type === 'keyup' || event.key === 'Meta') {
      if (this.#held.get(code) === false) this.#followKeys(LEAST_PRESS_SECONDS);
      // A Mac sends no release for a key while Command is down.
      if (event.key === 'Meta') this.#held.clear();
      this.#held.delete(code);
    } else if (!isOthers && (TRAVEL_KEYS[code] ?? TURN_KEYS[code])) {
      event.preventDefault();
      if (!this.#held.has(code)) this.#held.set(code, false);
      this.#context.pilot.alongside((seconds) => this.#followKeys(seconds));
    }
  }

  #followKeys(seconds: number): boolean {
    let [turn, travel]: Vec3[] = [
      [0, 0, 0],
      [0, 0, 0],
    ];
    for (const code of this.#held.keys()) {
      this.#held.set(code, true);
      if (TURN_KEYS[code] && (this.navigation === 'orbit' || !TRAVEL_KEYS[code]))
        turn = vec3.add(turn, TURN_KEYS[code]);
      else travel = vec3.add(travel, TRAVEL_KEYS[code]!);
    }
    if (this.#held.size === 0) return false;
    const [x, y] = vec3.scale(turn, seconds * TURN_PACE[this.navigation] * this.#context.canvas.clientHeight);
    this.#steer((moves) => {
      if (x || y) moves.drag([x, y]);
      if (travel.some(Boolean))
        moves.travel(vec3.scale(vec3.normalize(travel), seconds * (this.#isSprinting ? SPRINT : 1)));
    });
    return true;
  }
}
