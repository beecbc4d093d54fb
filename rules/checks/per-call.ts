import type { ReadCall } from '../../commands/call.js'

/** Works something out once for a call, however many rules ask for it. */
export function perCall<Value>(compute: (read: ReadCall) => Value): (read: ReadCall) => Value {
  const known = new WeakMap<ReadCall, Value>()
  return (read) => {
    if (!known.has(read)) known.set(read, compute(read))
    return known.get(read) as Value
  }
}
