import { Autocomplete } from '@base-ui/react/autocomplete';
import { Dialog } from '@base-ui/react/dialog';
import { Search } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { flushSync } from 'react-dom';
import { canRun, runCommand, type Command } from '../command.ts';
import { COMMAND_GROUPS, COMMANDS } from '../commands.ts';
import { closeDialog, usePage } from '../page-store.ts';
import { modeCommands } from '../shortcuts.ts';
import { SPLAT_COMMANDS } from '../splats/commands.ts';
import { Keys } from '../widgets/keys.tsx';
import { searchCommands, type Named } from './search-commands.ts';
import '../widgets/popups.css';
import '../widgets/dialog.css';
import './command-palette.css';

interface Entry extends Named {
  readonly command: Command;
  readonly group: string;
  readonly isEnabled: boolean;
  /** Only if the key runs this command at present. */
  readonly shortcut?: string;
}

/** Outside the splat tool, one of its commands chooses that tool first. */
const enteringSplatTool = (command: Command): Command => ({
  ...command,
  shortcuts: [],
  needs: 'Open splats first',
  enabled: () => canRun(COMMANDS.splats),
  run() {
    runCommand(COMMANDS.splats);
    runCommand(command);
  },
});

function listEntries(): Entry[] {
  const ofMode = modeCommands();
  const taken = new Set(ofMode.flatMap(({ shortcuts }) => shortcuts));
  const entriesOf = (group: string, commands: readonly Command[]): Entry[] =>
    commands.map((command) => ({
      command,
      group,
      label: command.labelNow?.() ?? command.label,
      keywords: `${command.label} ${command.keywords ?? ''} ${group}`,
      isEnabled: canRun(command),
      shortcut: command.shortcuts.find((key) => ofMode.includes(command) || !taken.has(key)),
    }));
  const ofPage = Object.entries(COMMAND_GROUPS).flatMap(([group, commands]) =>
    entriesOf(
      group,
      Object.values(commands).filter((command) => command !== COMMANDS.palette),
    ),
  );
  return ofMode === SPLAT_COMMANDS
    ? [...entriesOf('Splat tool', SPLAT_COMMANDS), ...ofPage]
    : [...ofPage, ...entriesOf('Splat tool', SPLAT_COMMANDS.map(enteringSplatTool))];
}

function Row({ entry, onChoose }: { entry: Entry; onChoose: () => void }): ReactNode {
  const { command, group, label, isEnabled, shortcut } = entry;
  return (
    <Autocomplete.Item className="menu-item" value={entry} disabled={!isEnabled} onClick={onChoose}>
      {command.icon ? <command.icon aria-hidden /> : <span className="lucide" />}
      <span className="truncate">{label}</span>
      <span className="menu-item-end hint">
        {isEnabled ? group : (command.needs ?? 'Not for this selection')}
        {isEnabled && shortcut && <Keys shortcut={shortcut} />}
      </span>
    </Autocomplete.Item>
  );
}

/** Finds any command by name. Those that cannot run are listed last, with what they need. */
export default function CommandPalette(): ReactNode {
  const query = usePage((page) => page.paletteQuery);
  const [entries] = useState(listEntries);
  const [opener] = useState(document.activeElement);
  const found = searchCommands(entries, query).sort((a, b) => Number(b.isEnabled) - Number(a.isEnabled));
  // The focus goes back before the command runs, since the command may move it on.
  const close = (): void => {
    flushSync(closeDialog);
    if (opener instanceof HTMLElement) opener.focus();
  };
  const choose = ({ command }: Entry): void => {
    close();
    runCommand(command);
  };
  return (
    <Dialog.Root open onOpenChange={close}>
      <Dialog.Portal>
        <Dialog.Backdrop className="dialog-scrim" />
        <Dialog.Popup className="popup palette" aria-label={COMMANDS.palette.label} finalFocus={false}>
          <Autocomplete.Root
            open
            inline
            items={entries}
            filteredItems={found}
            value={query}
            onValueChange={(paletteQuery, { reason }) =>
              reason === 'input-change' && usePage.setState({ paletteQuery })
            }
            autoHighlight="always"
            keepHighlight
          >
            <label className="palette-search">
              <Search aria-hidden />
              <Autocomplete.Input autoFocus aria-label={COMMANDS.palette.label} placeholder="What do you want to do?" />
            </label>
            <Autocomplete.Empty className="palette-empty hint">No action has that name.</Autocomplete.Empty>
            <Autocomplete.List className="palette-list" aria-label="Actions">
              {(entry: Entry) => (
                <Row key={entry.group + entry.command.label} entry={entry} onChoose={() => choose(entry)} />
              )}
            </Autocomplete.List>
          </Autocomplete.Root>
        </Dialog.Popup>
      </Dialog.Portal>
    </Dialog.Root>
  );
}
