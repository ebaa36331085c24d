import { SLOT } from './cloud-builder.ts';

/** What files call each value of a point, in lower case and without anything but letters. */
const NAMES: readonly [RegExp, number][] = [
  [/^((pos(ition)?|point|coord)?x(coord(inate)?)?|e|east(ing)?|lon(gitude)?)$/, SLOT.position],
  [/^((pos(ition)?|point|coord)?y(coord(inate)?)?|n|north(ing)?|lat(itude)?)$/, SLOT.position + 1],
  [/^((pos(ition)?|point|coord)?z(coord(inate)?)?|h|height|elev(ation)?|alt(itude)?|depth)$/, SLOT.position + 2],
  [/^(r|rf|red)$/, SLOT.color],
  [/^(g|gf|green)$/, SLOT.color + 1],
  [/^(b|bf|blue)$/, SLOT.color + 2],
  [/^(n|normal)x$/, SLOT.normal],
  [/^(n|normal)y$/, SLOT.normal + 1],
  [/^(n|normal)z$/, SLOT.normal + 2],
  [/^(scalar)?(i|intensity|reflectance)$/, SLOT.intensity],
  [/^(scalar)?(class|classification|label)$/, SLOT.class],
];

/** The slot of `CloudBuilder.point` that a field or a column fills. A unit in brackets or after a space is ignored. */
export function slotOfName(name: string): number | undefined {
  const letters = name.toLowerCase().replace(/[([].*|[ _](mm|cm|m|ft)\s*$|[^a-z\d]/g, '');
  return NAMES.find(([pattern]) => pattern.test(letters))?.[1];
}
