import { SLOT } from './cloud-builder.ts';

/** What files call each value of a point, in lower case and without anything but letters. */
const NAMES: readonly [RegExp, number][] = [
  [/^((pos(ition)?|point|coord)?x(coord(inate)?)?|e|east(ing)?|lon(gitude)?)$/, SLOT.position],
  [/^((pos(ition)?|point|coord)?y(coord(inate)?)?|n|north(ing)?|lat(itude)?)$/, SLOT.position + 1],
  [/^((pos(ition)?|point|coord)?z(coord(inate)?)?|h|height|elev(ation)?|alt(itude)?)$/, SLOT.position + 2],
  [/^(r|rf|red)$/, SLOT.color],
  [/^(g|gf|green)$/, SLOT.color + 1],
  [/^(b|bf|blue)$/, SLOT.color + 2],
  [/^(n|normal)x$/, SLOT.normal],
  [/^(n|normal)y$/, SLOT.normal + 1],
  [/^(n|normal)z$/, SLOT.normal + 2],
  [/^(scalar)?(i|intensity|reflectance)$/, SLOT.intensity],
  [/^(scalar)?(class|classification|label)$/, SLOT.class],
];

/**
 * The slots of `CloudBuilder.point` that fields or columns fill. A unit in brackets or after a space is ignored. Of two
 * with one meaning the first counts, but a plain x, y or z goes before all others: an N beside them numbers the points.
 */
export function slotsOfNames(names: readonly string[]): (number | undefined)[] {
  const plain = names.map((name) => name.toLowerCase().replace(/[([].*|[ _](mm|cm|m|ft)\s*$|[^a-z\d]/g, ''));
  const slots = plain.map((name) => NAMES.find(([pattern]) => pattern.test(name))?.[1]);
  const chosenFor = (slot: number): number =>
    plain.includes('xyz'[slot]) ? plain.indexOf('xyz'[slot]) : slots.indexOf(slot);
  return slots.map((slot, column) => (slot !== undefined && chosenFor(slot) === column ? slot : undefined));
}
