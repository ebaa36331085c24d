/** The buffers of all typed arrays in a message, for handing them to another thread without a copy. */
export function buffersIn(message: unknown): ArrayBuffer[] {
  const buffers = new Set<ArrayBuffer>();
  const visit = (value: unknown): void => {
    if (ArrayBuffer.isView(value)) buffers.add(value.buffer as ArrayBuffer);
    else if (typeof value === 'object' && value) {
      for (const part of Array.isArray(value) ? value : Object.values(value)) if (typeof part === 'object') visit(part);
    }
  };
  visit(message);
  return [...buffers];
}
