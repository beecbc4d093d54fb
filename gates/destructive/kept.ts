// Whether what a file holds lives on after the call: in its new content, or in a copy.

import { basename, dirname, join } from 'node:path'
import { type Access, writtenTextOf } from '../../commands/accesses.js'
import { stagesAfter } from '../../commands/effects/shown-variables.js'
import { onlyViews, testsForFile } from '../../commands/programs.js'
import type { Disk, GateInput } from '../gate.js'
import { callsAfter } from './own-files.js'
import type { Replacement } from './replacements.js'

const COPY_NAME = /ba?c?k|old|orig|copy|save|prev|~|\d/i
const RECENT_MS = 10 * 60_000

/** In `sed s/a/b/ f > t && mv t f` and `cp f f.old && rm f`, an earlier step has kept the content. `head f` has not. */
export function isKeptByLine({ path, command }: Access, { accesses, commands }: GateInput): boolean {
  if (!command) return false
  return accesses.some(({ command: step, ...other }) => {
    if (other.path !== path || !step || commands.indexOf(step) >= commands.indexOf(command)) return false
    if (other.kind !== 'read') return other.kind === 'remove' && other.moved
    const stages = [step, ...stagesAfter(step, commands)]
    // `sort f | tee f` empties the file before it is read. `sponge` waits.
    if (stages.includes(command)) return false
    return !other.fromHistory && (step.substitutedInto !== undefined || !stages.every(onlyViews))
  })
}

/** `[ -f .env ] || cp .env.example .env` */
export const isOnlyIfMissing = ({ command, path }: Access, { commands, places }: GateInput): boolean =>
  commands
    .slice(0, command ? commands.indexOf(command) : 0)
    .some((step) => testsForFile(step) && step.argv.some(({ value }) => places.pathOf(value, step.workdir) === path))

/** Files that are too large to read are compared by size. */
const isSameContent = (one: string, other: string, disk: Disk): boolean =>
  one !== other && disk.stats(one)?.size === disk.stats(other)?.size && disk.read(one).text === disk.read(other).text

/** A copy lies beside it under a like name, such as `notes.md.bak`, or wherever a recent call put one. */
export function hasCopy(path: string, input: GateInput): boolean {
  const stem = basename(path).replace(/(?<=.)\.[^.]*$/, '')
  const beside = input.disk
    .entries(dirname(path))
    .flatMap(({ name }) =>
      name.includes(stem) && COPY_NAME.test(name.replace(stem, '')) ? join(dirname(path), name) : [],
    )
  const copied = callsAfter(Date.now() - RECENT_MS, input)
    .flatMap(({ accesses }) => accesses)
    .filter(({ sources }) => sources?.some((source) => source.path === path))
    .flatMap((copy) => [copy.path, join(copy.path, basename(path))])
  const isRemoved = (copy: string) => input.accesses.some(({ kind, path }) => kind !== 'read' && path === copy)
  return [...beside, ...copied].some((copy) => !isRemoved(copy) && isSameContent(path, copy, input.disk))
}

const linesOf = (text = ''): Set<string> => new Set(text.split('\n').map((line) => line.trim()))

/** The share of a file's unsaved lines that its new content lacks. `saved` is what git has of it. */
export function shareLost(access: Replacement, saved: string | undefined, { call, disk }: GateInput): number {
  const { path, from } = access
  if (from && isSameContent(path, from, disk)) return 0
  const { text } = disk.read(path)
  if (text === undefined) return 1
  const written = from ? disk.read(from).text : access.kind === 'write' ? writtenTextOf(access, call) : undefined
  const [before, after] = [linesOf(saved), linesOf(written)]
  const unsaved = [...linesOf(text)].filter((line) => line && !before.has(line))
  return unsaved.length ? unsaved.filter((line) => !after.has(line)).length / unsaved.length : 0
}
