/** three.js prints remarks for programmers as it loads, which would mix with the command line's warnings. `load` must not wait. */
export function quietly<T>(load: () => T): T {
  const { warn } = console;
  console.warn = () => undefined;
  try {
    return load();
  } finally {
    console.warn = warn;
  }
}
