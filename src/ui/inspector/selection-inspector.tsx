import type { ReactNode } from 'react';
import { findItem } from '../../scene/items.ts';
import { useScene, useSession } from '../stores.ts';
import { MeasurementInspector, NoteInspector } from './annotation-inspectors.tsx';
import { LightInspector } from './light-inspector.tsx';
import { ObjectInspector } from './object-inspector.tsx';
import { PartsInspector } from './parts-inspector.tsx';
import { SectionInspector } from './section-inspector.tsx';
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
  if (list === 'lights') return <LightInspector key={value.id} light={value} />;
  if (list === 'sections') return <SectionInspector key={value.id} plane={value} />;
  if (list === 'notes') return <NoteInspector key={value.id} note={value} />;
  return list === 'measurements' && <MeasurementInspector key={value.id} measurement={value} />;
}
