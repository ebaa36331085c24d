import type { ReactNode } from 'react';
import { COMMANDS } from '../commands.ts';
import { usePage } from '../page-store.ts';
import { useSession } from '../stores.ts';
import { MenuAt, MenuGroup } from '../widgets/menu.tsx';
import { AddItems } from './add-items.tsx';
import { CommandItem } from './command-item.tsx';

type Groups = readonly (readonly (keyof typeof COMMANDS)[])[];

const FOR_SELECTION: Groups = [
  ['frame', 'drop'],
  ['rename', 'duplicate', 'group', 'ungroup'],
  ['hide', 'isolate', 'showAll', 'lock'],
  ['delete'],
];
const FOR_PARTS: Groups = [['frame'], ['hide', 'isolate', 'showAll'], ['delete']];
const FOR_SCENE: Groups = [['frameAll', 'saveView', 'showAll', 'palette', 'shortcuts']];

/** What can be done to the selection or, with none, to the scene. */
export default function ContextMenu({ at }: { at: { x: number; y: number } }): ReactNode {
  const hasSelection = useSession(({ selection }) => selection.length > 0);
  const hasParts = useSession(({ selectedParts }) => selectedParts !== undefined);
  return (
    <MenuAt label="Actions" at={at} onClose={() => usePage.setState({ menuAt: undefined })}>
      {(hasParts ? FOR_PARTS : hasSelection ? FOR_SELECTION : FOR_SCENE).map((names) => (
        <MenuGroup key={names[0]}>
          {names.map((name) => (
            <CommandItem key={name} command={COMMANDS[name]} />
          ))}
        </MenuGroup>
      ))}
      {!hasSelection && (
        <MenuGroup heading="Add">
          <AddItems />
        </MenuGroup>
      )}
    </MenuAt>
  );
}
