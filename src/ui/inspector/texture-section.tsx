import type { ReactNode } from 'react';
import type { NodeId } from '../../scene/document.ts';
import { chooseSource } from '../../workbench/spectrum/store.ts';
import { showInDock, usePage } from '../page-store.ts';
import { workbench } from '../page-workbench.ts';
import { Button } from '../widgets/button.tsx';
import { Section } from '../widgets/section.tsx';

function findOversized(node: NodeId): void {
  chooseSource(workbench, { kind: 'texture', node, index: 0 });
  usePage.setState({ spectrumPane: 'All textures' });
  showInDock('Spectrum');
  void workbench.jobs.alertOnFailure(import('../spectrum/survey-store.ts').then(({ runSurvey }) => runSurvey()));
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
