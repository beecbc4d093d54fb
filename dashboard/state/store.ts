import { useLayoutEffect, useState } from 'preact/hooks'

/** A value that several parts of the page share. A component that calls `use` is drawn again when it changes. */
export function createStore<Value>(value: Value) {
  const listeners = new Set<() => void>()
  return {
    get: (): Value => value,
    set(next: Value): void {
      if (next === value) return
      value = next
      for (const listener of listeners) listener()
    },
    use(): Value {
      const [, redraw] = useState({})
      useLayoutEffect(() => {
        const listener = () => redraw({})
        listeners.add(listener)
        return () => listeners.delete(listener)
      }, [])
      return value
    },
  }
}
