import { Bookmark, Check, MessageSquareText, View } from 'lucide-react';
import type { ReactNode } from 'react';
import { nameOf, type ItemId } from '../../scene/items.ts';
import { goToView } from '../../workbench/editing/saved-views.ts';
import { select } from '../../workbench/selection.ts';
import { frameItems } from '../../workbench/view/framing.ts';
import { COMMANDS } from '../commands.ts';
import { workbench } from '../page-workbench.ts';
import { useScene, useSession } from '../stores.ts';
import { STANDARD_VIEW_COMMANDS } from '../view-commands.ts';
import { IconButton } from '../widgets/button.tsx';
import { Menu, MenuGroup, MenuItem } from '../widgets/menu.tsx';
import { CommandItem } from './command-item.tsx';
import { ShadingMenu } from './shading-menu.tsx';

function showNote(id: ItemId): void {
  select(workbench, [id]);
  frameItems(workbench, [id]);
}

function Views(): ReactNode {
  const saved = useScene(({ scene }) => scene.savedViews);
  const notes = useScene(({ scene }) => scene.notes);
  const flat = useSession(({ camera }) => camera.orthographic ?? false);
  const { label, shortcuts, run } = COMMANDS.orthographic;
  return (
    <>
      <MenuGroup>
        <CommandItem command={COMMANDS.frameAll} />
        <CommandItem command={COMMANDS.saveView} />
        <MenuItem icon={flat ? Check : undefined} checked={flat} shortcut={shortcuts[0]} onClick={run}>
          {label}
        </MenuItem>
      </MenuGroup>
      <MenuGroup heading="Look from">
        {Object.values(STANDARD_VIEW_COMMANDS).map((command) => (
          <CommandItem key={command.label} command={command} />
        ))}
      </MenuGroup>
      {saved.length > 0 && (
        <MenuGroup heading="Saved views">
          {saved.map(({ id, name }) => (
            <MenuItem key={id} icon={Bookmark} onClick={() => goToView(workbench, id)}>
              {name}
            </MenuItem>
          ))}
        </MenuGroup>
      )}
      {notes.length > 0 && (
        <MenuGroup heading="Notes">
          {notes.map((value) => (
            <MenuItem key={value.id} icon={MessageSquareText} onClick={() => showNote(value.id)}>
              {nameOf({ list: 'notes', value })}
            </MenuItem>
          ))}
        </MenuGroup>
      )}
    </>
  );
}

export function ViewsMenu(): ReactNode {
  return (
    <div className="popup views-button">
      <Menu align="end" trigger={<IconButton icon={View} label="Views" side="left" />}>
        <Views />
      </Menu>
      <ShadingMenu />
    </div>
  );
}
