/** Remembers what `derive` gives for each object, for as long as that object lives. The objects must never change. */
export function onceForEach<Key extends object, Result>(derive: (key: Key) => Result): (key: Key) => Result {
  const known = new WeakMap<Key, Result>();
  return (key) => {
    if (!known.has(key)) known.set(key, derive(key));
    return known.get(key)!;
  };
}
