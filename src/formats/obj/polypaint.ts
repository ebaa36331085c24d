import { Growable } from '../bytes/growable.ts';

const DIGITS = 8;

/** The lines of colours that stand together, with no vertex between them. */
interface Block {
  readonly colors: Growable<Uint32Array<ArrayBuffer>>;
  readonly verticesBefore: number;
  /** The first vertex of the latest object. */
  readonly objectStart: number;
}

/**
 * ZBrush's vertex colours. They follow an object's vertices as comments, "#MRGB MMRRGGBB...", in which MM is a
 * sculpting mask and no part of the look.
 */
export class Polypaint {
  readonly #blocks: Block[] = [];
  /** How many vertices there were at the latest face, and at the last face of the object before. */
  #atFace = 0;
  #atEarlierFace = 0;

  get isEmpty(): boolean {
    return this.#blocks.length === 0;
  }

  /** Objects are told apart by the faces between their vertices, since not all of them need be painted. */
  noteFace(vertexCount: number): void {
    if (vertexCount === this.#atFace) return;
    this.#atEarlierFace = this.#atFace;
    this.#atFace = vertexCount;
  }

  addLine(text: string, verticesBefore: number): void {
    const digits = text.replace(/\s/g, '');
    if (!/^[\da-f]+$/i.test(digits)) return;
    if (this.#blocks.at(-1)?.verticesBefore !== verticesBefore) {
      const objectStart = verticesBefore > this.#atFace ? this.#atFace : this.#atEarlierFace;
      this.#blocks.push({ colors: new Growable(Uint32Array), verticesBefore, objectStart });
    }
    const { colors } = this.#blocks.at(-1)!;
    for (let at = 0; at + DIGITS <= digits.length; at += DIGITS)
      colors.push(parseInt(digits.slice(at + 2, at + DIGITS), 16));
  }

  /** Writes red, green and blue, from 0 to `fullScale`, for each vertex that is painted. */
  paint(rgb: Float32Array, fullScale: number): void {
    let vertex = 0;
    for (const { colors, verticesBefore, objectStart } of this.#blocks) {
      // A block with more colours than its object has vertices covers the objects before it too.
      vertex = Math.max(vertex, Math.min(objectStart, verticesBefore - colors.length));
      for (const color of colors.values) {
        for (let channel = 0; channel < 3; channel++)
          rgb[3 * vertex + channel] = (((color >> (16 - 8 * channel)) & 0xff) * fullScale) / 255;
        vertex++;
      }
    }
  }
}
