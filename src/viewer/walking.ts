/** It is fetched, with the ground, when a visitor first walks. */
import { anglesOf, shifted, turnedArm } from '../controls/navigation.ts';
import * as vec3 from '../geometry/maths/vec3.ts';
import type { Vec3 } from '../geometry/maths/vec3.ts';
import { unpackCollision, type CollisionSurface } from '../geometry/walking/collision-surface.ts';
import { entrance, routeTo } from '../geometry/walking/route.ts';
import { radiusOf, walkBy } from '../geometry/walking/walk.ts';
import type { CameraPose } from '../scene/document.ts';
import { inflate } from '../storage/links/deflate.ts';
import { lookAround, type MoveContext, type Moves } from './moves.ts';

/** In eye heights a second. */
const PACE = { byKeys: 1.5, toTap: 2.2 };
/** A walker looks at a point this many eye heights away, which an orbit would then turn about. */
const GAZE_EYE_HEIGHTS = 3;
/** Someone who comes down from the air looks up or down by no more than this. */
const LANDING_PITCH = 0.15;

export class Walking implements Moves {
  readonly #context: MoveContext;
  readonly #surface: CollisionSurface;
  /** Where the feet were last put. It holds only for as long as the camera stands over it. */
  #place: Vec3 | undefined;

  constructor(context: MoveContext, surface: CollisionSurface) {
    this.#context = context;
    this.#surface = surface;
  }

  static async on(file: Blob, context: MoveContext): Promise<Walking> {
    return new Walking(context, unpackCollision(await inflate(new Uint8Array(await file.arrayBuffer()))));
  }

  get isLanding(): boolean {
    return this.#standsOver(this.#context.pilot.destination);
  }

  /** Returns the place that the walker stands on. A camera that is off the ground is sent there, and gives undefined. */
  land(): Vec3 | undefined {
    const { pilot, start } = this.#context;
    const { pose } = pilot;
    if (this.#standsOver(pose)) return this.#place;
    const near = ({ position, target }: CameraPose): Vec3 | undefined =>
      this.#allowed(entrance(this.#surface, position, target));
    this.#place = near(pose) ?? near(start);
    if (!this.#place) throw new Error('There is no ground to walk on here.');
    const position = this.#eyeOver(this.#place);
    const isNear = vec3.distance(position, pose.position) < this.#surface.eyeHeight / 2;
    const { pitch } = anglesOf(pose);
    const arm = turnedArm(pose, 0, isNear || Math.abs(pitch) < LANDING_PITCH ? 0 : -pitch);
    const target = vec3.subtract(position, vec3.scale(vec3.normalize(arm), GAZE_EYE_HEIGHTS * this.#surface.eyeHeight));
    const standing = { position, target, fieldOfViewDegrees: pose.fieldOfViewDegrees };
    if (isNear) pilot.set(standing);
    else pilot.glideTo(standing);
    return isNear ? this.#place : undefined;
  }

  readonly drag: Moves['drag'] = (by) => this.#context.pilot.set(lookAround(this.#context, by));

  /** Two fingers, or the right button, pull the ground along. */
  readonly pan: Moves['pan'] = ([x, y]) => this.travel(vec3.scale([-x, 0, y], 2 / this.#context.canvas.clientHeight));

  readonly zoom: Moves['zoom'] = (factor) => this.travel([0, 0, -2 * Math.log(factor)]);

  travel([right, , forward]: Vec3): void {
    const from = this.land();
    const { yaw } = anglesOf(this.#context.pilot.pose);
    const [sine, cosine] = [Math.sin(yaw), Math.cos(yaw)];
    const heading: Vec3 = [right * cosine - forward * sine, 0, -right * sine - forward * cosine];
    if (from) this.#step(from, vec3.scale(heading, PACE.byKeys * this.#surface.eyeHeight));
  }

  goTo(goal: Vec3): void {
    const [surface, from] = [this.#surface, this.land()];
    if (!from) return;
    const corners = routeTo(surface, from, goal);
    this.#context.pilot.run((seconds) => {
      // Strides end on each corner, since only the straight lines between those are known to be free.
      for (let left = seconds * PACE.toTap * surface.eyeHeight; left > 0 && corners.length > 0;) {
        const before = this.#place!;
        const [x, , z] = vec3.subtract(corners[0], before);
        const length = Math.min(left, Math.hypot(x, z));
        this.#step(before, vec3.scale(vec3.normalize([x, 0, z]), length));
        const gained = Math.hypot(x, z) - Math.hypot(corners[0][0] - this.#place![0], corners[0][2] - this.#place![2]);
        if (length < left || (gained < 0.1 * length && Math.hypot(x, z) < radiusOf(surface))) corners.shift();
        else if (gained < 0.1 * length) return false;
        left -= length;
      }
      return corners.length > 0;
    });
  }

  #step(from: Vec3, by: Vec3): void {
    const { pilot } = this.#context;
    this.#place = this.#allowed(walkBy(this.#surface, from, by)) ?? from;
    const position = this.#eyeOver(this.#place);
    pilot.set({ ...shifted(pilot.pose, vec3.subtract(position, pilot.pose.position)), position });
  }

  /** Passes on a place that is within the author's limits. */
  #allowed(place: Vec3 | undefined): Vec3 | undefined {
    const { limits, start } = this.#context;
    return place && vec3.distance(this.#eyeOver(place), start.target) <= (limits.farthest ?? Infinity)
      ? place
      : undefined;
  }

  #eyeOver(place: Vec3): Vec3 {
    return vec3.add(place, [0, this.#surface.eyeHeight, 0]);
  }

  #standsOver(pose: CameraPose | undefined): boolean {
    return !!pose && !!this.#place && vec3.distance(pose.position, this.#eyeOver(this.#place)) === 0;
  }
}
