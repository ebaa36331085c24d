import { Toolbar } from '@base-ui/react/toolbar';
import { Focus, Magnet } from 'lucide-react';
import type { ReactNode } from 'react';
import { useShallow } from 'zustand/shallow';
import { buttonFor, COMMANDS } from '../commands.ts';
import { useSession } from '../stores.ts';
import { IconButton } from '../widgets/button.tsx';
import { OnDemand } from '../widgets/on-demand.tsx';
import { TOOL_NAMES, TOOLS } from './tools.tsx';

export function ToolBar(): ReactNode {
  const current = useSession((session) => session.tool);
  const offered = useSession(
    useShallow((session) => TOOL_NAMES.filter((tool) => TOOLS[tool].offered?.(session) ?? true)),
  );
  const hasSelection = useSession((session) => session.selection.length > 0);
  const snapping = useSession(({ snapping }) => snapping.on);
  const frameTip = hasSelection ? 'Frame the selection' : COMMANDS.frameAll.label;
  const { label, Options } = TOOLS[current];
  return (
    <>
      <Toolbar.Root className="popup tool-bar" aria-label="Tools" orientation="vertical">
        {offered.map((tool) => (
          <Toolbar.Button
            key={tool}
            render={
              <IconButton
                {...buttonFor(COMMANDS[tool])}
                icon={TOOLS[tool].icon}
                side="right"
                aria-pressed={tool === current}
              />
            }
          />
        ))}
        <Toolbar.Separator className="divider" />
        <Toolbar.Button
          render={<IconButton {...buttonFor(COMMANDS.snap)} icon={Magnet} side="right" aria-pressed={snapping} />}
        />
        <Toolbar.Button
          render={<IconButton {...buttonFor(COMMANDS.frame)} icon={Focus} side="right" tooltip={frameTip} />}
        />
      </Toolbar.Root>
      {Options && (
        <div key={current} className="popup tool-options" role="group" aria-label={`${label} options`}>
          <OnDemand>
            <Options />
          </OnDemand>
        </div>
      )}
    </>
  );
}
