import { isDeepStrictEqual } from 'node:util'
import { readCall } from '../../commands/call.js'
import type { Instruction } from '../../toolcall/instruction.js'
import { checksOf } from '../wording/read.js'
import { breachOf } from './breach.js'
import type { Check } from './check.js'

const NEGATION = /\b(?:never|do not|don['’]t|must not)\b/i

/** What a sentence is about, whether it demands it or forbids it. */
const topicOf = (text: string): string =>
  text
    .replace(NEGATION, '')
    .toLowerCase()
    .replace(/\b(?:always|please|must|you|ever)\b/g, '')
    .replace(/[^\p{L}\p{N}]+/gu, ' ')
    .trim()

const sameTopic = (a: Instruction, b: Instruction) => topicOf(a.text) === topicOf(b.text)
const sameSense = (a: Instruction, b: Instruction) => NEGATION.test(a.text) === NEGATION.test(b.text)
const includesAll = (all: string[], some: string[]) => some.every((item) => all.includes(item))
const asFolder = (pattern: string) => pattern.replace(/\/?$/, '/')

/** Whether the first check stops all that the second does. */
function includesCheck(wide: Check, narrow: Check): boolean {
  if (wide.kind === 'command' && narrow.kind === 'command') {
    return (wide.program ?? narrow.program) === narrow.program && includesAll(narrow.words, wide.words)
  }
  if (wide.kind === 'path' && narrow.kind === 'path' && !wide.unless?.length) {
    const inside = asFolder(narrow.pattern).startsWith(asFolder(wide.pattern))
    return inside && includesAll(wide.on, narrow.on)
  }
  if (wide.kind === 'force-push' && narrow.kind === 'force-push' && !wide.branches.length) return true
  if (wide.kind === 'branch' && narrow.kind === 'branch') {
    return wide.verb === narrow.verb && includesAll(wide.branches, narrow.branches)
  }
  return isDeepStrictEqual(wide, narrow)
}

/** Whether one instruction says all that another does, everywhere that it holds. */
export function covers(wide: Instruction, narrow: Instruction): boolean {
  if (wide.project !== undefined && wide.project !== narrow.project) return false
  if (wide.folder !== undefined && wide.folder !== narrow.folder) return false
  const checks = checksOf(narrow)
  if (!checks.length) return sameTopic(wide, narrow) && sameSense(wide, narrow)
  return checks.every((check) => checksOf(wide).some((other) => includesCheck(other, check)))
}

/** Whether doing what a check asks for breaks another instruction. */
function leadsToBreach(check: Check, other: Instruction): boolean {
  if (check.kind === 'command' && check.instead) {
    return breachOf(other, readCall({ tool: 'Bash', parameters: { command: check.instead } })) !== undefined
  }
  return checksOf(other).some((theirs) => {
    if (check.kind === 'option')
      return theirs.kind === 'option' && theirs.name === check.name && theirs.value !== check.value
    if (check.kind !== 'port') return false
    if (theirs.kind === 'banned-port') return theirs.port === check.port
    return theirs.kind === 'port' && theirs.service === check.service && theirs.port !== check.port
  })
}

/** Whether there is a project in which no call could keep to both. */
export function contradict(a: Instruction, b: Instruction): boolean {
  if (a.project !== undefined && b.project !== undefined && a.project !== b.project) return false
  if (a.folder !== undefined && b.folder !== undefined && a.folder !== b.folder) return false
  return (
    (sameTopic(a, b) && !sameSense(a, b)) ||
    checksOf(a).some((check) => leadsToBreach(check, b)) ||
    checksOf(b).some((check) => leadsToBreach(check, a))
  )
}
