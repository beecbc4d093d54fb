import { setFlagsFromString } from 'node:v8'
import { runInNewContext } from 'node:vm'

/** V8 keeps the garbage of an import or a replay for as long as nothing else needs the room. */
export function freeMemory(): void {
  setFlagsFromString('--expose-gc')
  runInNewContext('gc')({ type: 'major', flavor: 'last-resort' })
}
