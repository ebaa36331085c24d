import type { ReactNode } from 'react';
import { findItem } from '../../scene/items.ts';
import { lookOf } from '../item-looks.ts';
import { useScene, useSession } from '../stores.ts';
import { ObjectInspector } from './object-inspector.tsx';
import { PartsInspector } from './parts-inspector.tsx';
import { SeveralInspector } from './several-inspector.tsx';

export default function SelectionInspector(): ReactNode {
  const scene = useScene((state) => state.scene);
  const items = useSession((session) => session.selection).flatMap((id) => findItem(scene, id) ?? []);
  const some = useSession((session) => session.selectedParts);
  if (items.length === 0) return null;
  if (some) return <PartsInspector key={some.node} some={some} />;
  const { list, value } = items[0];
  const ids = items.map((item) => item.value.id);
  if (ids.length > 1 || list === 'groups') return <SeveralInspector key={String(ids)} ids={ids} />;
  if (list === 'nodes') return <ObjectInspector key={value.id} node={value} />;
  const look = lookOf(list);
  return look && <look.Inspector key={value.id} value={value} />;
}
