import { createStore } from 'zustand/vanilla';
import type { GpuModel } from '../../engine/frame/gpu-model.ts';
import { clamp } from '../../geometry/maths/clamp.ts';
import * as mat4 from '../../geometry/maths/mat4.ts';
import type { DeviationFigures } from '../../ops/health/deviation-map.ts';
import type { NodeId, SceneNode } from '../../scene/document.ts';
import { currentScene } from '../../scene/scene-store.ts';
import { worldFromModel } from '../../scene/transform.ts';
import type { Engine, NodeObject } from '../engine.ts';

export type ComparisonView = 'wipe' | 'deviation';

interface CompareState {
  /** A result that the viewport shows against its sources. Each call of `compare` makes a new one. */
  readonly comparison?: { readonly node: NodeId; readonly view: ComparisonView };
  /** The wipe's, from 0 at the viewport's left edge to 1 at its right. */
  readonly divider: number;
  /** Of the heat map, once it has been measured. */
  readonly figures?: DeviationFigures;
  /** The result in the heat map's colours, on that engine's device. */
  readonly painted?: { readonly engine: Engine; readonly model: GpuModel };
}

export const compareStore = createStore<CompareState>(() => ({ divider: 0.5 }));

export const endComparison = (): void => compareStore.setState({ comparison: undefined, figures: undefined });

export const moveDivider = (to: number): void => compareStore.setState({ divider: clamp(to, 0, 1) });

/** What a node was made from, the first being the one whose coordinates it has. Empty if any of them has been deleted. */
export function sourcesOf({ recipe }: SceneNode, nodes = currentScene().nodes): SceneNode[] {
  const ids = recipe ? [recipe.source, ...(recipe.others ?? [])] : [];
  const sources = ids.flatMap((id) => nodes.find((node) => node.id === id) ?? []);
  return sources.length === ids.length ? sources : [];
}

/** Into the coordinates of the first source's file. */
const resultFromSource = (sources: readonly SceneNode[], index: number): mat4.Mat4 =>
  index === 0 ? mat4.IDENTITY : mat4.multiply(mat4.invert(worldFromModel(sources[0])), worldFromModel(sources[index]));

function comparedSources(): SceneNode[] {
  const { comparison } = compareStore.getState();
  const result = comparison && currentScene().nodes.find(({ id }) => id === comparison.node);
  return result ? sourcesOf(result) : [];
}

/** Hidden as they usually are, these must be on the GPU. */
export const wipedSources = (): SceneNode[] =>
  compareStore.getState().comparison?.view === 'wipe' ? comparedSources() : [];

/** A source that is visible would cover its result, so a comparison leaves it out. */
export function pickableObjects(engine: Engine, objects = engine.objects(currentScene())): NodeObject[] {
  const sources = comparedSources();
  return objects.filter(({ node }) => !sources.some(({ id }) => id === node));
}

/** What the viewport draws: the scene's objects, with a comparison in the place of its result. */
export function viewportObjects(engine: Engine, objects: NodeObject[], widthPx: number): NodeObject[] {
  const { comparison, divider, figures, painted } = compareStore.getState();
  return pickableObjects(engine, objects).flatMap((object): NodeObject[] => {
    if (object.node !== comparison?.node) return [object];
    if (comparison.view === 'deviation') {
      return [figures && painted?.engine === engine ? { ...object, model: painted.model, wireframe: false } : object];
    }
    const dividerPx = Math.round(divider * widthPx);
    const before = wipedSources().flatMap(({ asset }, index, sources): NodeObject[] => {
      const model = engine.models.get(asset);
      const placing = mat4.multiply(object.worldFromModel, resultFromSource(sources, index));
      if (!model || model.splats.length > 0) return [];
      return [{ ...object, model, worldFromModel: placing, columnsPx: [0, dividerPx], standsIn: true }];
    });
    return [...before, { ...object, columnsPx: [dividerPx, widthPx] }];
  });
}
