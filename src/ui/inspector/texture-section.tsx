import type { ReactNode } from 'react';
import { chooseSource } from '../../workbench/spectrum/store.ts';
import type { NodeId } from '../../scene/document.ts';
import { alertOnFailure } from '../../workbench/jobs.ts';
import { showInDock, usePage } from '../page-store.ts';
import { Button } from '../widgets/button.tsx';
import { Section } from '../widgets/section.tsx';

function findOversized(node: NodeId): void {
  chooseSource({ kind: 'texture', node, index: 0 });
  usePage.setState({ spectrumPane: 'All textures' });
  showInDock('Spectrum');
  void alertOnFailure(import('../spectrum/survey-store.ts').then(({ runSurvey }) => runSurvey()));
}

export function TextureSection({ node, count }: { node: NodeId; count: number }): ReactNode {
  return (
    <Section title={count === 1 ? '1 texture' : `${count} textures`}>
      <Button wide onClick={() => findOversized(node)}>
        Find oversized textures
      </Button>
    </Section>
  );
}
