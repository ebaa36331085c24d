import type { ReactNode } from 'react';
import { COMMAND_GROUPS } from '../commands.ts';
import { usePage } from '../page-store.ts';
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

export default function ShortcutSheet(): ReactNode {
  const groups: [string, Lines][] = [
    ['With this tool', modeCommands().map(({ label, shortcuts }) => [label, shortcuts[0]])],
    ...Object.entries(COMMAND_GROUPS).map(([heading, commands]): [string, Lines] => [
      heading,
      Object.values(commands).map(({ label, shortcuts }) => [label, shortcuts[0]]),
    ]),
    ['In the viewport', IN_VIEWPORT],
    ['In the Scene list', IN_LIST],
  ];
  return (
    <Dialog title="Keyboard shortcuts" wide onClose={() => usePage.setState({ showsShortcuts: false })}>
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
