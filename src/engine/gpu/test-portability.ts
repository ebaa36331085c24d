import { WgslReflect, type ArrayInfo, type StructInfo, type TypeInfo } from 'wgsl_reflect';
import { declarationsOf } from './declarations.ts';
import { DeclaredTypes } from './declared-types.ts';

/** wgsl_reflect is given no functions, since it rejects some valid bodies. */
const declaredTypes = (code: string): WgslReflect =>
  new WgslReflect(
    declarationsOf(code)
      .filter((each) => /^\s*(struct|alias|const)\s|@group/.test(each))
      .join(''),
  );

/** The optional features of the WGSL language that a search of the text can find. */
const TELLTALES: Readonly<Record<string, RegExp>> = {
  'a requires directive': /\brequires\s+\w+/,
  unrestricted_pointer_parameters: /\bfn\s+\w+\s*\([^{]*\bptr\s*<\s*(storage|uniform|workgroup)\b/,
  pointer_composite_access: /(?:\b(\w+)\s*:\s*ptr\s*<|\blet (\w+) = &)(?:(?!\bfn\b)[^])*?(?<![.\w])\1\2[.[]/,
  readonly_and_readwrite_storage_textures: /\btexture_storage_\w+\s*<[^>]*,\s*read|\btextureBarrier\b/,
  packed_4x8_integer_dot_product: /\b(dot4[IU]8Packed|(un)?pack4x[IU]8\w*)/,
  'a built-in value that only Chrome has':
    /@builtin\(\s*(subgroup_id|num_subgroups|global_invocation_index|workgroup_index)\b/,
  immediate_address_space: /\bvar\s*<\s*immediate\b/,
};

/** Without `uniform_buffer_standard_layout`, a uniform's arrays and inner structs must keep to steps of 16 bytes. */
function* layoutFaults(type: TypeInfo, path: string): Generator<string> {
  if (type.isArray) {
    const { stride, format } = type as ArrayInfo;
    if (stride % 16 !== 0) yield `the elements of ${path} are ${stride} bytes apart`;
    yield* layoutFaults(format, `${path}[]`);
  } else if (type.isStruct) {
    const { members } = type as StructInfo;
    for (const [index, { name, offset, type: inner }] of members.entries()) {
      if (!inner.isStruct && !inner.isArray) continue;
      if (offset % 16 !== 0) yield `${path}.${name} starts at byte ${offset}`;
      const room = (members[index + 1]?.offset ?? Infinity) - offset;
      if (inner.isStruct && room < 16 * Math.ceil(inner.size / 16)) yield `${path}.${name} takes ${room} bytes`;
      yield* layoutFaults(inner, `${path}.${name}`);
    }
  }
}

/** What this WGSL uses that Chrome accepts and another browser may not. */
export function optionalFeaturesIn(code: string): string[] {
  const text = code.replace(/\/\/.*/g, '');
  return [
    ...Object.keys(TELLTALES).filter((name) => TELLTALES[name].test(text)),
    ...declaredTypes(code)
      .uniforms.flatMap(({ type, name }) => [...layoutFaults(type, name)])
      .map((fault) => `uniform_buffer_standard_layout: ${fault}`),
  ];
}

/** The structs of buffers whose size by `DeclaredTypes` is not the one that wgsl_reflect finds. */
export function disputedStructs(code: string): string[] {
  const [ours, { uniforms, storage }] = [new DeclaredTypes(declarationsOf(code)), declaredTypes(code)];
  return [...uniforms, ...storage]
    .map(({ type }) => (type.isArray ? (type as ArrayInfo).format : type))
    .filter(
      (type) => type.isStruct && (type as StructInfo).members.every(({ type }) => (type as ArrayInfo).count !== 0),
    )
    .filter(({ name, size }) => ours.struct(name)?.size !== size)
    .map(({ name }) => name);
}
