import { Mountain, Ruler } from 'lucide-react';
import type { ReactNode } from 'react';
import { useStore } from 'zustand';
import { splatToolStore } from '../../viewport/splat-tools/store.ts';
import { splatStore } from '../../workbench/splats/store.ts';
import type { Command } from '../command.ts';
import { formatCount } from '../format.ts';
import { workbench } from '../page-workbench.ts';
import { Button } from '../widgets/button.tsx';
import { Row, Section } from '../widgets/section.tsx';
import { Segmented } from '../widgets/segmented.tsx';
import { Tooltip } from '../widgets/tooltip.tsx';
import { ColorSection } from './color-section.tsx';
import { ALIGNING_TOOLS, SPLAT_ACTIONS } from './commands.ts';
import { FloaterSection } from './floater-section.tsx';
import { HistogramSection } from './histogram-section.tsx';
import { PlacingSection } from './placing-section.tsx';
import { useShownCount } from './use-shown-count.ts';
import './splats.css';

const SCOPES = [
  { value: 'visible', text: 'All', name: 'All visible objects' },
  { value: 'selected', text: 'Selected', name: 'Selected objects' },
] as const;

function Action(props: { command: Command; text: string; disabled?: boolean; variant?: 'ghost' }): ReactNode {
  const { command, text, ...rest } = props;
  return (
    <Tooltip text={command.label} shortcut={command.shortcuts[0]}>
      <Button icon={command.icon} onClick={() => void command.run()} {...rest}>
        {text}
      </Button>
    </Tooltip>
  );
}

function Count({
  name,
  count,
  children,
}: {
  name: string;
  count: number | undefined;
  children?: ReactNode;
}): ReactNode {
  return (
    <div>
      <dt>{name}</dt>
      <dd>
        <span>{count === undefined ? '…' : formatCount(count)}</span>
        {count !== 0 && children}
      </dd>
    </div>
  );
}

function SelectionSection(): ReactNode {
  const { splats, selected, deleted, hidden, locked, objects, streamed } = useStore(
    splatStore(workbench),
    ({ summary }) => summary,
  );
  const scope = useStore(splatStore(workbench), (state) => state.scope);
  const pending = useStore(splatToolStore(workbench), (state) => state.volumePending);
  const none = selected === 0 && !pending;
  return (
    <Section title="Selection">
      <Row label="Objects">
        <Segmented
          label="Objects to edit"
          value={scope}
          options={SCOPES}
          onChange={(next) => splatStore(workbench).setState({ scope: next })}
        />
      </Row>
      <dl className="facts splat-counts" aria-label="Counts of splats">
        <Count name="Splats" count={splats} />
        <Count name="Selected" count={useShownCount()} />
        <Count name="Deleted" count={deleted}>
          <Action command={SPLAT_ACTIONS.restore} text="Restore" variant="ghost" />
        </Count>
        {hidden > 0 && (
          <Count name="Hidden" count={hidden}>
            <Action command={SPLAT_ACTIONS.unhide} text="Unhide" variant="ghost" />
          </Count>
        )}
        {locked > 0 && (
          <Count name="Locked" count={locked}>
            <Action command={SPLAT_ACTIONS.unlock} text="Unlock" variant="ghost" />
          </Count>
        )}
      </dl>
      {streamed > 0 && (
        <p className="hint">
          A streamed object that is too large to load whole can be cropped, and selected by outline or volume. Its
          counts are estimates.
        </p>
      )}
      <div className="splat-buttons" data-columns="4">
        <Action command={SPLAT_ACTIONS.all} text="All" disabled={splats === 0} />
        <Action command={SPLAT_ACTIONS.none} text="None" disabled={none} />
        <Action command={SPLAT_ACTIONS.invert} text="Invert" disabled={splats === 0} />
        <Action command={SPLAT_ACTIONS.grow} text="Grow" disabled={none} />
      </div>
      <div className="splat-buttons">
        <Action command={SPLAT_ACTIONS.delete} text="Delete" disabled={none} />
        <Action command={SPLAT_ACTIONS.hide} text="Hide" disabled={none} />
        <Action command={SPLAT_ACTIONS.lock} text="Lock" disabled={none} />
        <Action command={SPLAT_ACTIONS.duplicate} text="Duplicate" disabled={none} />
        <Action command={SPLAT_ACTIONS.separate} text="Separate" disabled={none} />
        <Action
          command={SPLAT_ACTIONS.merge}
          text={objects > 1 ? `Merge ${objects}` : 'Merge'}
          disabled={objects < 2}
        />
      </div>
    </Section>
  );
}

function AlignSection(): ReactNode {
  const tool = useStore(splatToolStore(workbench), (state) => state.tool);
  return (
    <Section title="Ground and size">
      <div className="splat-buttons">
        <Button icon={Mountain} aria-pressed={tool === 'level'} onClick={ALIGNING_TOOLS.level.run}>
          Level
        </Button>
        <Button icon={Ruler} aria-pressed={tool === 'ruler'} onClick={ALIGNING_TOOLS.ruler.run}>
          Set scale
        </Button>
      </div>
      <p className="hint">Level by three points on the ground. Scale by two whose distance you know.</p>
    </Section>
  );
}

export default function SplatPanel(): ReactNode {
  return (
    <>
      <PlacingSection />
      <SelectionSection />
      <FloaterSection />
      <AlignSection />
      <HistogramSection />
      <ColorSection />
    </>
  );
}
