import type { ReadContext } from '../reader.ts';
import { DEFINES, PRIM, type Specs } from './specs.ts';

const UNREAD_TYPES =
  /^(PointInstancer|Points|BasisCurves|Nurbs(Curves|Patch)|Volume|Plane|TetMesh|BlendShape|ParticleField\w*)$/;

/** Removes the prims that USD does not draw, and those that three.js would draw wrongly. Their children go with them. */
export function prune(specs: Specs, context: ReadContext): void {
  for (const [path, spec] of Object.entries(specs)) {
    if (spec?.specType !== PRIM || path === '/') continue;
    const { typeName = '', specifier = DEFINES, active } = spec.fields;
    const valueOf = (name: string): unknown => {
      const fields = specs[`${path}.${name}`]?.fields;
      return fields?.default ?? fields?.timeSamples?.values[0];
    };
    // A hidden skeleton still moves its skin.
    const isHidden =
      typeName !== 'Skeleton' &&
      (valueOf('visibility') === 'invisible' || /^(guide|proxy)$/.test(String(valueOf('purpose'))));
    if (isHidden || specifier !== DEFINES || active === false) delete specs[path];
    else if (UNREAD_TYPES.test(typeName)) {
      context.warn(`Its prims of the type ${typeName} are not read.`);
      delete specs[path];
    }
  }
}
