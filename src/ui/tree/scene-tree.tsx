import { Layers } from 'lucide-react';
import { useEffect, useRef, useState, type KeyboardEvent, type ReactNode } from 'react';
import type { NodeId } from '../../scene/document.ts';
import { deleteNodes, setVisible } from '../../workbench/edit-node.ts';
import { frameNodes } from '../../workbench/framing.ts';
import { select, selectUpTo } from '../../workbench/select.ts';
import { useScene, useSelectedNode, useSession } from '../stores.ts';
import { Placeholder } from '../widgets/section.tsx';
import { rowId, TreeRow } from './tree-row.tsx';
import './scene-tree.css';

/** The focus stays on the tree and names the selected row, so it survives that row's deletion. */
export function SceneTree(): ReactNode {
  const nodes = useScene(({ scene }) => scene.nodes);
  const selected = useSelectedNode();
  const selection = useSession((session) => session.selection);
  const selectedId = selected?.id;
  const [renaming, setRenaming] = useState<NodeId>();
  const tree = useRef<HTMLDivElement>(null);

  useEffect(() => {
    if (selectedId) document.getElementById(rowId(selectedId))?.scrollIntoView({ block: 'nearest' });
  }, [selectedId]);

  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.target !== tree.current || nodes.length === 0) return;
    const index = selected ? nodes.indexOf(selected) : -1;
    const selectAt = (at: number): void => {
      const { id } = nodes[Math.max(0, Math.min(nodes.length - 1, at))];
      if (event.shiftKey) selectUpTo(id);
      else select([id]);
    };
    const remove = (): void => {
      const left = nodes.filter(({ id }) => !selection.includes(id));
      const next = left.find((node) => nodes.indexOf(node) > index) ?? left.at(-1);
      select(next ? [next.id] : []);
      deleteNodes(selection);
    };
    const actions: Partial<Record<string, () => void>> = {
      ArrowDown: () => selectAt(index + 1),
      ArrowUp: () => selectAt(index - 1),
      Home: () => selectAt(0),
      End: () => selectAt(nodes.length),
      ...(selected && {
        Enter: () => frameNodes(selection),
        F2: () => setRenaming(selected.id),
        ' ': () => setVisible(selected.id, !selected.visible),
        Delete: remove,
        Backspace: remove,
      }),
    };
    const action = actions[event.key];
    if (!action) return;
    event.preventDefault();
    action();
  };

  return (
    <>
      <div className="panel-header">
        <h2>Scene</h2>
        {nodes.length > 0 && <span className="hint">{nodes.length}</span>}
      </div>
      <div className="panel-body">
        <div
          ref={tree}
          className="tree"
          role="tree"
          aria-label="Scene"
          aria-multiselectable
          aria-activedescendant={selectedId && rowId(selectedId)}
          tabIndex={0}
          onKeyDown={onKeyDown}
          onClick={(event) => event.target === tree.current && select([])}
        >
          {nodes.map((node) => (
            <TreeRow
              key={node.id}
              node={node}
              selected={selection.includes(node.id)}
              renaming={node.id === renaming}
              onRenaming={setRenaming}
            />
          ))}
        </div>
        {nodes.length === 0 && <Placeholder icon={Layers}>What you open is listed here.</Placeholder>}
      </div>
    </>
  );
}
