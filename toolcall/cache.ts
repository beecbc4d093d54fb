import { LRUCache } from 'lru-cache'

/** Remembers the results for the `max` latest texts, for `ttl` milliseconds if that is given. */
export function cached<Value extends NonNullable<unknown>>(
  max: number,
  compute: (key: string) => Value,
  ttl?: number,
): (key: string) => Value {
  const cache = new LRUCache<string, Value>({ max, ttl, memoMethod: (key) => compute(key) })
  return (key) => cache.memo(key)
}

/** Remembers the result for each object as long as that lives. The object must not change. */
export function cachedPerObject<Key extends object, Value>(compute: (key: Key) => Value): (key: Key) => Value {
  const known = new WeakMap<Key, Value>()
  return (key) => {
    if (!known.has(key)) known.set(key, compute(key))
    return known.get(key) as Value
  }
}
