import { useStore } from 'zustand';
import type { SceneNode } from '../scene/document.ts';
import { originalsOf } from '../scene/originals.ts';
import { sensiblePrintScale, type PrintScale } from '../workbench/files/print-size.ts';
import { createObjectSettings } from './object-settings.ts';
import { workbench } from './page-workbench.ts';

/** By the object's original, so that a result shares the scale of its source. */
const typedScales = createObjectSettings<PrintScale>();

const originalsOfAll = (nodes: readonly SceneNode[]): string[] =>
  nodes.flatMap((node) => originalsOf(workbench.scene, node));

/** The scale that was typed for these objects, in any panel. */
export const typedPrintScale = (nodes: readonly SceneNode[], typed = typedScales.getState()): PrintScale | undefined =>
  originalsOfAll(nodes)
    .map((id) => typed[id])
    .find(Boolean);

export function choosePrintScale(nodes: readonly SceneNode[], scale: PrintScale | undefined): void {
  typedScales.setState(Object.fromEntries(originalsOfAll(nodes).map((id) => [id, scale])));
}

export const useTypedPrintScale = (nodes: readonly SceneNode[]): PrintScale | undefined =>
  typedPrintScale(nodes, useStore(typedScales));

/** How large these objects print, and a way to change that. Every panel starts from the same scale. */
export function usePrintScale(nodes: readonly SceneNode[]): [PrintScale, (scale: PrintScale) => void] {
  const scale = useTypedPrintScale(nodes) ?? { millimetresPerUnit: sensiblePrintScale(workbench, nodes) };
  return [scale, (chosen) => choosePrintScale(nodes, chosen)];
}
