import { Check, Contrast } from 'lucide-react';
import type { ReactNode } from 'react';
import { runCommand } from '../command.ts';
import { FINISH_COMMANDS, MESH_VIEW_COMMANDS, type ShadingCommand } from '../shading-commands.ts';
import { useScene, useSceneHasSplats, useSession } from '../stores.ts';
import { IconButton } from '../widgets/button.tsx';
import { Menu, MenuGroup, MenuItem } from '../widgets/menu.tsx';

const itemOf = (command: ShadingCommand): ReactNode => (
  <MenuItem
    key={command.label}
    icon={command.isOn() ? Check : undefined}
    checked={command.isOn()}
    onClick={() => runCommand(command)}
  >
    {command.label}
  </MenuItem>
);

function Shadings(): ReactNode {
  // The commands read these settings themselves.
  useScene(({ scene }) => scene.view);
  const isPlain = useSession(({ plainPicture }) => plainPicture);
  const hasSplats = useSceneHasSplats();
  const { occlusion, shadows, groundShadow, edges } = FINISH_COMMANDS;
  return (
    <>
      <MenuGroup>{!isPlain && [occlusion, shadows, ...(hasSplats ? [] : [groundShadow]), edges].map(itemOf)}</MenuGroup>
      <MenuGroup heading="Show meshes as">{Object.values(MESH_VIEW_COMMANDS).map(itemOf)}</MenuGroup>
    </>
  );
}

/** Nothing, in a scene without triangles. */
export function ShadingMenu(): ReactNode {
  const [nodes, assets] = [useScene(({ scene }) => scene.nodes), useSession((session) => session.assets)];
  if (!nodes.some(({ asset }) => assets[asset]?.triangles)) return null;
  return (
    <Menu align="end" trigger={<IconButton icon={Contrast} label="Shading" side="left" />}>
      <Shadings />
    </Menu>
  );
}
