// Which files on the disk a call would replace, and with what.

import { basename, join } from 'node:path'
import type { Access, Source } from '../../commands/accesses.js'
import { isDisposable } from '../../commands/disposable.js'
import { isKnown, isTemporary, shortPath } from '../../commands/places.js'
import { matchesOf } from '../disk.js'
import { type Disk, type GateInput, listed, type Objection, shown } from '../gate.js'

/** A write to one file. `from` is the file that takes its place. */
export interface Replacement extends Access {
  from?: string
}

const MAX_MERGED = 2000

/** `cp -r a b` replaces each file that both folders have. */
function merged(from: string, path: string, disk: Disk): { from: string; path: string }[] {
  const pairs = [{ from, path }]
  for (const pair of pairs) {
    if (pairs.length >= MAX_MERGED) break
    if (!disk.stats(pair.path)?.isDirectory() || isDisposable(basename(pair.path))) continue
    for (const { name } of disk.entries(pair.from).slice(0, MAX_MERGED))
      pairs.push({ from: join(pair.from, name), path: join(pair.path, name) })
  }
  return pairs
}

function isFolder({ path, intoFolder }: Access, { accesses, disk }: GateInput): boolean {
  const isMade = accesses.some((other) => other.makesFolder && other.path === path)
  return Boolean(intoFolder) || isMade || disk.stats(path)?.isDirectory() === true
}

function landings(access: Access, source: Source, input: GateInput): Replacement[] {
  const intoFolder = isFolder(access, input) && !source.contents
  return (source.glob ? matchesOf(source.path, input.disk) : [source.path]).flatMap((from) => {
    const path = intoFolder ? join(access.path, basename(from)) : access.path
    const pairs = access.moved ? [{ from, path }] : merged(from, path, input.disk)
    return pairs.map((pair) => ({ ...access, ...pair }))
  })
}

export function replacementsOf(access: Access, input: GateInput): Replacement[] {
  const { sources, glob, path } = access
  if (!isKnown(path)) return []
  if (!sources)
    return glob ? matchesOf(path, input.disk).map((match) => ({ ...access, path: match, glob: false })) : [access]
  if (glob) return []
  const all = sources.flatMap((source) => landings(access, source, input))
  // `mv a b c` refuses to run unless `c` is a folder.
  const refuses =
    !isFolder(access, input) && !sources.some(({ inTurn, contents }) => inTurn || contents) && all.length > 1
  return refuses && all.every((one) => one.path === path) ? [] : all.filter((one) => one.from !== one.path)
}

/** In `for f in *.wav; do mv $f take.wav; done`, each file replaces the one before. */
export function collisionObjections(
  replacements: Replacement[],
  { accesses, commands, places, disk }: GateInput,
): Objection[] {
  const byTarget = new Map<string, Replacement[]>()
  for (const one of replacements) {
    const { moved, from = '', path, command } = one
    if (!moved || command?.guarded || command?.joiner === '||' || !disk.stats(from)?.isFile()) continue
    if (isTemporary(from, places) || isDisposable(shortPath(from, places))) continue
    byTarget.set(path, [...(byTarget.get(path) ?? []), one])
  }
  const turnOf = ({ command }: Access) => (command ? commands.indexOf(command) : -1)
  return [...byTarget].flatMap(([path, moves]): Objection | [] => {
    const files = [...new Set(moves.map(({ from = '' }) => shortPath(from, places)))]
    const [first, last] = [moves[0], moves.at(-1)]
    if (files.length < 2 || !first || !last) return []
    // `mv a t; mv t b; mv c t` and `mv $f t; convert t` take each file out again.
    const isUsed = (other: Access) => other.path === path && other.kind !== 'write' && turnOf(other) > turnOf(first)
    if (
      accesses.some(
        (other) => isUsed(other) && (first.command === last.command ? other.moved : turnOf(other) < turnOf(last)),
      )
    )
      return []
    const command = last.command?.text ?? ''
    const reason = `${shown(command)} moves ${listed(files)} onto the one name ${shown(shortPath(path, places))}, so only the last is kept.`
    const way = 'Make the folder first and end its name with `/`, or give each file a name of its own.'
    return { rule: 'overwrite', action: 'ask', reason, way, command, path }
  })
}
