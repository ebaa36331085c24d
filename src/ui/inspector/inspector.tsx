import { Tabs } from '@base-ui/react/tabs';
import { MousePointerClick } from 'lucide-react';
import { lazy, useState, type ReactNode } from 'react';
import { useSelectedNode } from '../stores.ts';
import { OnDemand } from '../widgets/on-demand.tsx';
import { Placeholder } from '../widgets/section.tsx';
import { ObjectInspector } from './object-inspector.tsx';
import { ViewInspector } from './view-inspector.tsx';
import './inspector.css';

const HealthPanel = lazy(() => import('../health/health-panel.tsx'));

type TabName = 'Object' | 'Health' | 'View';

export function Inspector(): ReactNode {
  const node = useSelectedNode();
  const [choice, setChoice] = useState<{ tab?: TabName; madeFor?: string }>({});
  // The tab follows the selection, and a choice of tab lasts until the selection changes. Health stays, so that one
  // mesh after another can be checked.
  if (choice.madeFor !== node?.id && choice.tab !== 'Health') setChoice({ madeFor: node?.id });
  const tab = choice.tab ?? (node ? 'Object' : 'View');
  return (
    <Tabs.Root
      className="tabs"
      value={tab}
      onValueChange={(next: TabName) => setChoice({ tab: next, madeFor: node?.id })}
    >
      <div className="panel-header">
        <Tabs.List className="tab-list" aria-label="Inspector">
          <Tabs.Tab className="tab" value="Object">
            Object
          </Tabs.Tab>
          <Tabs.Tab className="tab" value="Health">
            Health
          </Tabs.Tab>
          <Tabs.Tab className="tab" value="View">
            View
          </Tabs.Tab>
        </Tabs.List>
      </div>
      <Tabs.Panel className="panel-body" value="Object">
        {node ? (
          <ObjectInspector key={node.id} node={node} />
        ) : (
          <Placeholder icon={MousePointerClick}>Click an object to see its facts and to place it.</Placeholder>
        )}
      </Tabs.Panel>
      <Tabs.Panel className="panel-body" value="Health">
        <OnDemand>
          <HealthPanel />
        </OnDemand>
      </Tabs.Panel>
      <Tabs.Panel className="panel-body" value="View">
        <ViewInspector />
      </Tabs.Panel>
    </Tabs.Root>
  );
}
