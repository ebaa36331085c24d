/** FNV-1a, twice over with different primes: 64 bits that tell sources apart. */
export function hashSource(text: string): string {
  let [low, high] = [0x811c9dc5, 0x811c9dc5];
  for (let i = 0; i < text.length; i++) {
    low = Math.imul(low ^ text.charCodeAt(i), 0x01000193);
    high = Math.imul(high ^ text.charCodeAt(i), 0x5f356495);
  }
  return [high, low].map((word) => (word >>> 0).toString(16).padStart(8, '0')).join('');
}
