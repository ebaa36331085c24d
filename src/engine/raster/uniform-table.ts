import { BufferRange } from '../gpu/bind-groups.ts';
import type { Gpu } from '../gpu/gpu.ts';
import { reflect, type Reflection } from '../gpu/reflection.ts';
import { linkShader } from '../gpu/shader-source.ts';
import { packArray, type Layout, type StructValue } from '../gpu/struct-layout.ts';
import type { HandleGroup } from '../gpu/handle-group.ts';

const ALIGNMENT = 256;
const ROWS_PER_BUFFER = 4096;

type TableStruct = 'Material' | 'MaterialEffects' | 'Pack';

const reflections = new Map<string, Promise<Reflection>>();
const layouts = new Map<string, Layout>();

export async function rasterStruct(struct: TableStruct | 'Light'): Promise<Layout> {
  const name = struct === 'MaterialEffects' ? 'raster/effect_maps' : 'raster/surface';
  if (!reflections.has(name))
    reflections.set(
      name,
      linkShader({ name }).then((code) => reflect(code, [])),
    );
  const reflection = await reflections.get(name)!;
  return layouts.get(struct) ?? layouts.set(struct, reflection.struct(struct)!).get(struct)!;
}

/** Uploads values of a struct of the raster shaders for good, and returns the range to bind for each. */
export async function uploadUniformTable(
  gpu: Gpu,
  handles: HandleGroup,
  struct: TableStruct,
  rows: readonly StructValue[],
): Promise<BufferRange[]> {
  const layout = await rasterStruct(struct);
  const size = Math.ceil(layout.size / ALIGNMENT) * ALIGNMENT;
  const request = {
    label: `${struct} table`,
    owner: 'meshes',
    usage: GPUBufferUsage.UNIFORM | GPUBufferUsage.COPY_DST,
  };
  const ranges: BufferRange[] = [];
  for (let first = 0; first < rows.length; first += ROWS_PER_BUFFER) {
    const page = rows.slice(first, first + ROWS_PER_BUFFER);
    const buffer = handles.add(gpu.memory.upload(request, packArray({ ...layout, size }, page)));
    page.forEach((_, row) => ranges.push(new BufferRange(buffer, row * size, size)));
  }
  return ranges;
}
