import { Tabs } from '@base-ui/react/tabs';
import type { ReactNode } from 'react';
import { OnDemand } from './on-demand.tsx';

interface PanelTabsProps<Name extends string> {
  readonly label: string;
  /** By their tabs' names. Only the chosen one exists, and it may be lazy. */
  readonly panels: Readonly<Partial<Record<Name, ReactNode>>>;
  readonly value: Name;
  readonly onChange: (name: Name) => void;
}

/** The only panel of a set of tabs. Given them all, Base UI keeps the one that was left, and its work, for another frame. */
export function ChosenPanel({ name, children }: { readonly name: string; readonly children: ReactNode }): ReactNode {
  return (
    <Tabs.Panel key={name} className="panel-body" value={name}>
      <OnDemand>{children}</OnDemand>
    </Tabs.Panel>
  );
}

export function PanelTabs<Name extends string>({ label, panels, value, onChange }: PanelTabsProps<Name>): ReactNode {
  const names = Object.keys(panels) as Name[];
  return (
    <Tabs.Root className="tabs" value={value} onValueChange={onChange}>
      <div className="panel-header">
        <Tabs.List className="tab-list" aria-label={label}>
          {names.map((name) => (
            <Tabs.Tab key={name} className="tab" value={name}>
              {name}
            </Tabs.Tab>
          ))}
        </Tabs.List>
      </div>
      <ChosenPanel name={value}>{panels[value]}</ChosenPanel>
    </Tabs.Root>
  );
}
