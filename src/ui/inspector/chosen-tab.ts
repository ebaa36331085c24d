import { useEffect } from 'react';
import { create } from 'zustand';
import type { SessionState } from '../../workbench/session.ts';
import { workbench } from '../page-workbench.ts';
import { closePanel } from '../remesh/runs.ts';
import { setPanelOpen } from '../shell/panels.ts';
import { useSession } from '../stores.ts';

export type InspectorTab = 'Remesh' | 'Splats' | 'Object' | 'Health' | 'Print' | 'View';

const SPLAT_TOOL = 'the splat tool';

/** The tab that was asked for, and what the inspector was about at the time. */
const useChoice = create<{ tab?: InspectorTab; subject?: string }>(() => ({}));

const subjectOf = ({ tool, selection }: SessionState): string | undefined =>
  tool === 'splats' ? SPLAT_TOOL : selection.at(-1);

export function showInInspector(tab: InspectorTab): void {
  closePanel();
  useChoice.setState({ tab, subject: subjectOf(workbench.session.getState()) });
  setPanelOpen('inspector', true);
}

/**
 * The tab follows the selection, and a choice of tab lasts until the selection changes. Health and Print last beyond
 * that, so that one mesh after another can be worked on.
 */
export function useChosenTab(): InspectorTab {
  const subject = useSession(subjectOf);
  const { tab, subject: chosenFor } = useChoice();
  const editsSplats = subject === SPLAT_TOOL;
  const holds = chosenFor === subject || ((tab === 'Health' || tab === 'Print') && !editsSplats);
  useEffect(() => {
    if (!holds) useChoice.setState({ tab: undefined, subject });
  }, [holds, subject]);
  return (holds && tab) || (editsSplats ? 'Splats' : subject ? 'Object' : 'View');
}
