/** Which moment of which clip each node shows. */
import type { Scene, SceneNode } from '../scene/document.ts';
import type { RuntimeState } from './state.ts';

type Session = Pick<RuntimeState, 'assets' | 'timeline'>;

/** Nothing for a node that stands still, or whose choice its asset does not have. */
export function clipOf(
  { asset, clip = 0 }: SceneNode,
  { assets }: Session,
): { index: number; seconds: number } | undefined {
  const chosen = clip === 'none' ? undefined : assets[asset]?.clips?.[clip];
  return chosen && { index: Number(clip), seconds: chosen.seconds };
}

export const animatedNodes = ({ nodes }: Scene, { assets }: Session): SceneNode[] =>
  nodes.filter(({ asset, visible }) => visible && assets[asset]?.clips);

/** The length of the timeline: that of the longest clip in view. */
export const sceneSeconds = (scene: Scene, session: Session): number =>
  animatedNodes(scene, session).reduce((longest, node) => Math.max(longest, clipOf(node, session)?.seconds ?? 0), 0);

/** Nothing at rest. In a timeline that loops, a clip that is shorter than `wholeSeconds` repeats. */
export function momentOf(
  node: SceneNode,
  session: Session,
  wholeSeconds: number,
): { clip: number; seconds: number } | undefined {
  const { seconds, loop = true } = session.timeline ?? {};
  const clip = clipOf(node, session);
  if (seconds === undefined || !clip) return undefined;
  const repeats = loop && clip.seconds > 0 && clip.seconds < wholeSeconds;
  return { clip: clip.index, seconds: repeats ? seconds % clip.seconds : seconds };
}
