/** A WGSL value in JavaScript: vectors, matrices (by columns) and arrays are lists, and structs are objects. */
export type StructValue = number | boolean | ArrayLike<number> | readonly StructValue[] | StructFields;

export interface StructFields {
  readonly [member: string]: StructValue;
}

/** Reads and writes one WGSL type at the offsets that the shader's own declaration gives it. */
export interface Layout {
  readonly size: number;
  write(view: DataView, offset: number, value: StructValue): void;
  read(view: DataView, offset: number): StructValue;
}

const FLOAT: Layout = {
  size: 4,
  write: (view, offset, value) => view.setFloat32(offset, Number(value), true),
  read: (view, offset) => view.getFloat32(offset, true),
};
const SIGNED: Layout = {
  size: 4,
  write: (view, offset, value) => view.setInt32(offset, Number(value), true),
  read: (view, offset) => view.getInt32(offset, true),
};
const UNSIGNED: Layout = { ...SIGNED, read: (view, offset) => view.getUint32(offset, true) };

export const scalarLayout = (kind: string): Layout => (kind === 'f' ? FLOAT : kind === 'i' ? SIGNED : UNSIGNED);

/** `offsetOf` places each element. A list may be shorter than `count`, as for an array that is only partly used. */
export function listLayout(size: number, element: Layout, count: number, offsetOf: (index: number) => number): Layout {
  return {
    size,
    write(view, offset, value) {
      const list = value as ArrayLike<StructValue>;
      if (!(list.length <= count)) throw new TypeError(`expected a list of at most ${count} values`);
      for (let i = 0; i < list.length; i++) element.write(view, offset + offsetOf(i), list[i]);
    },
    read: (view, offset) => Array.from({ length: count }, (_, i) => element.read(view, offset + offsetOf(i))),
  };
}

export function structLayout(
  name: string,
  size: number,
  members: readonly { name: string; offset: number; layout: Layout }[],
): Layout {
  return {
    size,
    write(view, offset, value) {
      for (const member of members) {
        const field = (value as StructFields)[member.name];
        if (field === undefined) throw new TypeError(`no value for ${name}.${member.name}`);
        member.layout.write(view, offset + member.offset, field);
      }
    },
    read: (view, offset) =>
      Object.fromEntries(members.map((member) => [member.name, member.layout.read(view, offset + member.offset)])),
  };
}

/** The bytes of an `array<T>` that holds these values. */
export function packArray(layout: Layout, values: readonly StructValue[]): Uint8Array<ArrayBuffer> {
  const bytes = new Uint8Array(layout.size * values.length);
  const view = new DataView(bytes.buffer);
  values.forEach((value, index) => layout.write(view, index * layout.size, value));
  return bytes;
}
