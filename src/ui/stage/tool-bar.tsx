import { Toolbar } from '@base-ui/react/toolbar';
import { Focus, MousePointer2, Move, Rotate3d, Scaling } from 'lucide-react';
import type { ReactNode } from 'react';
import { buttonFor, COMMANDS } from '../commands.ts';
import { useSession } from '../stores.ts';
import { IconButton } from '../widgets/button.tsx';

const TOOLS = [
  ['select', MousePointer2],
  ['move', Move],
  ['rotate', Rotate3d],
  ['scale', Scaling],
] as const;

export function ToolBar(): ReactNode {
  const current = useSession((session) => session.tool);
  const hasSelection = useSession((session) => session.selection.length > 0);
  const frameTip = hasSelection ? 'Frame the selection' : COMMANDS.frameAll.label;
  return (
    <Toolbar.Root className="popup tool-bar" aria-label="Tools" orientation="vertical">
      {TOOLS.map(([tool, icon]) => (
        <Toolbar.Button
          key={tool}
          render={
            <IconButton {...buttonFor(COMMANDS[tool])} icon={icon} side="right" aria-pressed={tool === current} />
          }
        />
      ))}
      <Toolbar.Separator className="divider" />
      <Toolbar.Button
        render={<IconButton {...buttonFor(COMMANDS.frame)} icon={Focus} side="right" tooltip={frameTip} />}
      />
    </Toolbar.Root>
  );
}
