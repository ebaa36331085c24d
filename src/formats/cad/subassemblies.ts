/**
 * The decoder gives an assembly's components, but lists all the solids of each directly below it, in the file's order.
 * This puts the subassemblies between them back, from the product structure in the STEP text.
 */
import { MAX_NESTING } from '../limits.ts';
import type { CadNode, CadScene } from './occt.ts';

interface Product {
  readonly name: string;
  readonly uses: Product[];
  /** How many solids and loose shells it has of its own. */
  readonly bodies: number;
}

interface Entity {
  readonly type: string;
  readonly texts: readonly string[];
  readonly references: readonly string[];
}

const BODY = /^(MANIFOLD_SOLID_BREP|BREP_WITH_VOIDS|FACETED_BREP|SHELL_BASED_SURFACE_MODEL)$/;
const WANTED = /^(PRODUCT|NEXT_ASSEMBLY|SHAPE_DEFINITION_REP|\w*SHAPE_REPRESENTATION)/;
const ENTITY = /#(\d+)\s*=\s*(\w+)\s*\(([^';]*(?:'[^']*'[^';]*)*);/g;
const TEXT = /'((?:[^']|'')*)'/g;

/** STEP spells other letters in hexadecimal, as UTF-16 between \X2\ and \X0\, or as one byte after \X\. */
function unescaped(text: string): string {
  const letters = (digits: string): string =>
    digits.replace(/.{2,4}/g, (code) => String.fromCharCode(parseInt(code, 16)));
  return text
    .replaceAll('\n', '')
    .replaceAll("''", "'")
    .replace(/\\X2\\([\dA-F]*)\\X0\\|\\X\\([\dA-F]{2})/g, (_, wide?: string, byte?: string) => letters(wide ?? byte!));
}

function entitiesOf(text: string): Map<string, Entity> {
  const entities = new Map<string, Entity>();
  for (const [, id, type, values] of text.matchAll(ENTITY)) {
    if (!WANTED.test(type) && !BODY.test(type)) continue;
    const texts = Array.from(values.matchAll(TEXT), ([, inner]) => inner);
    entities.set(id, { type, texts, references: values.replace(TEXT, '').match(/(?<=#)\d+/g) ?? [] });
  }
  return entities;
}

/** Those that use other products. */
function assembliesOf(text: string): Product[] {
  const entities = entitiesOf(text);
  const ofType = (type: string): Entity[] => [...entities.values()].filter((entity) => entity.type === type);
  const follow = (id: string | undefined): string | undefined => entities.get(id ?? '')?.references[0];
  const bodiesIn = (shape: string): number =>
    entities.get(shape)?.references.filter((item) => BODY.test(entities.get(item)?.type ?? '')).length ?? 0;
  // A product's shape often holds only its axes, and is linked to another that holds its bodies.
  const linked = new Map<string, number>();
  for (const {
    references: [first, second],
  } of ofType('SHAPE_REPRESENTATION_RELATIONSHIP')) {
    linked.set(first, (linked.get(first) ?? 0) + bodiesIn(second));
    linked.set(second, (linked.get(second) ?? 0) + bodiesIn(first));
  }
  const bodies = new Map<string | undefined, number>();
  for (const {
    references: [definition, shape],
  } of ofType('SHAPE_DEFINITION_REPRESENTATION')) {
    bodies.set(follow(definition), (bodies.get(follow(definition)) ?? 0) + bodiesIn(shape) + (linked.get(shape) ?? 0));
  }
  const products = new Map<string, Product>();
  const productAt = (definition: string): Product => {
    const [id, name] = entities.get(follow(follow(definition)) ?? '')?.texts ?? [];
    const made = { name: unescaped(name || id || ''), uses: [], bodies: bodies.get(definition) ?? 0 };
    return products.get(definition) ?? products.set(definition, made).get(definition)!;
  };
  for (const {
    references: [whole, part],
  } of ofType('NEXT_ASSEMBLY_USAGE_OCCURRENCE'))
    productAt(whole).uses.push(productAt(part));
  return [...products.values()].filter(({ uses }) => uses.length > 0);
}

/** Returns undefined unless the product accounts for just these solids, by their number and by the names of single ones. */
function dealtOut(product: Product, solids: readonly number[], { meshes }: CadScene): CadNode | undefined {
  let [next, dealt, agrees] = [0, 0, true];
  const deal = ({ name, uses, bodies }: Product, depth: number): CadNode => {
    // In a damaged file, products may hold themselves.
    agrees &&= depth <= MAX_NESTING && ++dealt <= MAX_NESTING * solids.length;
    const children = (agrees ? uses : [])
      .map((each) => deal(each, depth + 1))
      .filter((child) => child.meshes.length + child.children.length > 0);
    const own = solids.slice(next, (next += bodies));
    if (own.length === 1 && uses.length === 0) agrees &&= [name, '', 'SOLID'].includes(meshes[own[0]].name);
    return { name, children, meshes: own };
  };
  const node = deal(product, 0);
  return agrees && next === solids.length ? node : undefined;
}

/** A component that cannot be matched stays as it is. */
export function withSubassemblies(scene: CadScene, text: string): CadScene {
  const byName = new Map<string, Product[]>();
  for (const product of assembliesOf(text)) byName.set(product.name, [...(byName.get(product.name) ?? []), product]);
  const restored = (node: CadNode): CadNode => {
    if (node.children.length > 0) return { ...node, children: node.children.map(restored) };
    return (
      byName
        .get(node.name)
        ?.reduce<CadNode | undefined>((found, each) => found ?? dealtOut(each, node.meshes, scene), undefined) ?? node
    );
  };
  return { ...scene, root: restored(scene.root) };
}
