import { Pause, Play, Repeat, Square } from 'lucide-react';
import type { CSSProperties, KeyboardEvent, ReactNode } from 'react';
import { animatedNodes, clipOf, sceneSeconds } from '../../runtime/clips.ts';
import { setLoop, setTime, stepFrames, togglePlaying } from '../../runtime/playback.ts';
import { setClip } from '../../workbench/view/clip.ts';
import { buttonFor, COMMANDS } from '../commands.ts';
import { workbench } from '../page-workbench.ts';
import { useScene, useSession } from '../stores.ts';
import { IconButton } from '../widgets/button.tsx';
import { Select } from '../widgets/select.tsx';
import './timeline.css';

const FRAMES_BY_KEY: Readonly<Record<string, number>> = {
  ArrowLeft: -1,
  ArrowDown: -1,
  ArrowRight: 1,
  ArrowUp: 1,
  PageDown: -10,
  PageUp: 10,
};

function onScrubberKey(event: KeyboardEvent): void {
  if (event.key === ' ') togglePlaying(workbench.runtime);
  else if (event.key in FRAMES_BY_KEY) stepFrames(workbench.runtime, FRAMES_BY_KEY[event.key]);
  else return;
  event.preventDefault();
}

/** On its own, since it is drawn again for every frame that plays. */
function Scrubber({ wholeSeconds }: { readonly wholeSeconds: number }): ReactNode {
  const seconds = useSession(({ timeline }) => timeline?.seconds);
  const at = Math.min(seconds ?? 0, wholeSeconds);
  const [now, whole] = [at.toFixed(2), wholeSeconds.toFixed(2)];
  return (
    <>
      <input
        type="range"
        aria-label="Time"
        aria-valuetext={seconds === undefined ? 'Rest pose' : `${now} of ${whole} seconds`}
        min={0}
        max={wholeSeconds}
        step="any"
        value={at}
        style={{ '--played': `${(100 * at) / (wholeSeconds || 1)}%` } as CSSProperties}
        onChange={({ target }) => setTime(workbench.runtime, target.valueAsNumber)}
        onKeyDown={onScrubberKey}
      />
      <span className="timeline-clock" aria-hidden>
        <b>{seconds === undefined ? 'Rest' : now}</b> / {whole} s
      </span>
    </>
  );
}

/** The clips are those of the selected object, or else of the first that has any. */
export function Timeline(): ReactNode {
  const scene = useScene((state) => state.scene);
  const assets = useSession((session) => session.assets);
  const selectedNodes = useSession((session) => session.selectedNodes);
  const playing = useSession((session) => session.playing);
  const loop = useSession(({ timeline }) => timeline?.loop ?? true);
  const atRest = useSession(({ timeline }) => timeline?.seconds === undefined);
  const nodes = animatedNodes(scene, { assets });
  const node = nodes.findLast(({ id }) => selectedNodes.includes(id)) ?? nodes.at(0);
  if (!node) return null;
  const wholeSeconds = sceneSeconds(scene, { assets });
  const clips = (assets[node.asset].clips ?? []).map(({ name }, i) => ({ value: String(i), text: name }));
  const choose = (value: string): void => {
    setClip(workbench, node.id, value === 'none' ? value : Number(value));
    if (workbench.session.getState().timeline?.seconds === undefined) setTime(workbench.runtime, 0);
  };
  return (
    <div className="timeline" role="group" aria-label="Timeline">
      <IconButton
        {...buttonFor(COMMANDS.play)}
        icon={playing ? Pause : Play}
        label={playing ? 'Pause' : 'Play'}
        side="top"
        disabled={wholeSeconds === 0}
      />
      <IconButton {...buttonFor(COMMANDS.rest)} icon={Square} side="top" disabled={atRest} />
      <IconButton
        icon={Repeat}
        label="Loop"
        side="top"
        aria-pressed={loop}
        onClick={() => setLoop(workbench.runtime, !loop)}
      />
      <Scrubber wholeSeconds={wholeSeconds} />
      {nodes.length > 1 && <span className="timeline-object hint">{node.name}</span>}
      <Select
        label={`Clip of ${node.name}`}
        value={String(clipOf(node, { assets })?.index ?? 'none')}
        options={[...clips, { value: 'none', text: 'No animation' }]}
        onChange={choose}
      />
    </div>
  );
}
