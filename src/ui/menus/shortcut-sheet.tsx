import type { ReactNode } from 'react';
import type { Command } from '../command.ts';
import { COMMAND_GROUPS } from '../commands.ts';
import { modeCommands } from '../shortcuts.ts';
import { Dialog } from '../widgets/dialog.tsx';
import { Keys } from '../widgets/keys.tsx';
import './shortcut-sheet.css';

type Lines = readonly (readonly [action: string, shortcut: string])[];

const IN_VIEWPORT: Lines = [
  ['Orbit', 'Arrows'],
  ['Pan', 'Shift+Arrows'],
  ['In fine steps', 'Alt+Arrows'],
  ['Zoom in', '='],
  ['Zoom out', '-'],
  ['Click in the middle', 'Enter'],
  ['Fly', 'Right button+WASD'],
];

const IN_LIST: Lines = [
  ['Extend the selection', 'Shift+↑ ↓'],
  ['Close or open a group', '← →'],
  ['Move up or down', 'Alt+↑ ↓'],
  ['Into the group above', 'Alt+→'],
  ['Out of its group', 'Alt+←'],
  ['Hide or show', 'Space'],
  ['Frame', 'Enter'],
];

const linesOf = (commands: readonly Command[]): Lines =>
  commands.filter(({ shortcuts }) => shortcuts.length > 0).map(({ label, shortcuts }) => [label, shortcuts[0]]);

export default function ShortcutSheet({ onClose }: { onClose: () => void }): ReactNode {
  const groups: [string, Lines][] = [
    ['With this tool', linesOf(modeCommands())],
    ...Object.entries(COMMAND_GROUPS).map(([heading, commands]): [string, Lines] => [
      heading,
      linesOf(Object.values(commands)),
    ]),
    ['In the viewport', IN_VIEWPORT],
    ['In the Scene list', IN_LIST],
  ];
  return (
    <Dialog title="Keyboard shortcuts" wide onClose={onClose}>
      <div className="shortcut-columns" role="group" aria-label="Shortcuts" tabIndex={0}>
        {groups
          .filter(([, lines]) => lines.length > 0)
          .map(([heading, lines]) => (
            <section key={heading}>
              <h3>{heading}</h3>
              <dl>
                {lines.map(([action, shortcut]) => (
                  <div key={action}>
                    <dt>{action}</dt>
                    <dd>
                      <Keys shortcut={shortcut} spoken />
                    </dd>
                  </div>
                ))}
              </dl>
            </section>
          ))}
      </div>
      <p className="hint">
        Tessera is under the MIT licence.{' '}
        <a className="licences-link" href="licences.txt" target="_blank" rel="noreferrer">
          Licences of its dependencies
        </a>
      </p>
    </Dialog>
  );
}
