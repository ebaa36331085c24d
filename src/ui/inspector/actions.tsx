import { useRef, type ReactNode } from 'react';
import { runCommand, type Command } from '../command.ts';
import { Button } from '../widgets/button.tsx';
import { useReveal } from '../widgets/reveal.ts';

/** The buttons that the Object tab leads with. */
export function Actions({ commands }: { commands: readonly Command[] }): ReactNode {
  const group = useRef<HTMLDivElement>(null);
  useReveal('Actions', () => group.current?.closest('section')?.scrollIntoView());
  return (
    <div className="object-actions" role="group" aria-label="Actions" ref={group}>
      {commands.map((command) => (
        <Button key={command.label} icon={command.icon} onClick={() => runCommand(command)}>
          {command.label}
        </Button>
      ))}
    </div>
  );
}
