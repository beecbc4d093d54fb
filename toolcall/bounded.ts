/** A copy that shares no memory with its source: V8 keeps a whole string alive for the sake of a slice of it. */
export const detached = <Value>(value: Value): Value =>
  typeof value === 'string' ? JSON.parse(JSON.stringify(value)) : structuredClone(value)

/** Sets the newest entry of a plain map, which a snapshot can keep, and drops the oldest tenth when it is full. */
export function remember<Key, Value>(map: Map<Key, Value>, key: Key, value: Value, limit: number): Value {
  const known = map.delete(key)
  map.set(known || typeof key !== 'string' ? key : detached(key), value)
  if (map.size <= limit) return value
  for (const oldest of map.keys()) {
    if (map.size <= limit * 0.9) break
    map.delete(oldest)
  }
  return value
}

/** FNV-1a, cut to the 30 bits that V8 stores without allocating. */
export function fingerprint(text: string, seed = 0x811c9dc5): number {
  let hash = seed
  for (let index = 0; index < text.length; index++) hash = Math.imul(hash ^ text.charCodeAt(index), 0x01000193)
  return (hash ^ (hash >>> 15)) & 0x3fffffff
}
