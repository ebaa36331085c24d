import type { ReactNode } from 'react';
import { runCommand } from '../command.ts';
import { COMMANDS } from '../commands.ts';
import { Button } from '../widgets/button.tsx';
import { Section } from '../widgets/section.tsx';

export function TextureSection({ count }: { count: number }): ReactNode {
  return (
    <Section title={count === 1 ? '1 texture' : `${count} textures`}>
      <Button wide onClick={() => runCommand(COMMANDS.oversized)}>
        {COMMANDS.oversized.label}
      </Button>
    </Section>
  );
}
