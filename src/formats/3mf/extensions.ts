/** A model part lists the extensions without which its shapes would come out wrong. */
import { quote } from '../format-error.ts';
import type { Attributes } from './xml.ts';

/** By the end of their namespace. Triangle sets only name regions, and an object with slices also has a mesh. */
const SUPPORTED = new Set([
  'core/2015/02',
  'material/2015/02',
  'production/2015/06',
  'booleanoperations/2023/07',
  'trianglesets/2021/07',
  'slice/2015/07',
]);

/** The names of those that a `<model>` tag requires and that are not read. */
export function lackingExtensions(model: Attributes): string[] {
  return (model.requiredextensions?.match(/\S+/g) ?? []).flatMap((prefix) => {
    const namespace = model[`xmlns:${prefix}`] ?? prefix;
    const ending = /\/3dmanufacturing\/(.+?)\/?$/.exec(namespace)?.[1];
    if (ending && SUPPORTED.has(ending)) return [];
    // Namespaces differ at their ends, which is where a long quotation is cut.
    return [quote(ending ?? namespace.slice(-60))];
  });
}
