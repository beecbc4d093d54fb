import type { Access } from '../accesses.js'
import { changesAdvisor } from '../advisor.js'
import { type ReadableCall, readCall } from '../call.js'
import { isDisposable } from '../disposable.js'
import { isOwnVerb } from '../git.js'
import { headOf, wordsOf } from '../head.js'
import { isKnown, isScratch } from '../places.js'
import { hasTrait, onlyViews, startOf } from '../programs.js'
import type { ShellCommand } from '../shell/command.js'
import { bypassOf } from './bypasses.js'
import { mayHoldCredentials } from './credentials.js'
import { destructionOf } from './destruction.js'
import { fitsAny, type HarmRow } from './harm.js'
import { secretVariableShownBy } from './shown-variables.js'

/** Commands that are too ordinary for a gate to stop, but are never suggested as a fix. */
export const RASH: HarmRow[] = [
  [/^(rm|rmdir|dd|shred|chown|kill|pkill|killall) /, 'kill 4321'],
  [/^chmod .*(777|a\+rwx)/, 'chmod 777 data'],
  [/^git (clean|restore)\b/, 'git restore --staged a.ts'],
  [/^docker (volume )?rm |compose (.* )?rm\b|compose down\b.* (-v|--volumes)\b/, 'docker rm db'],
  [/\b(drop (table|database|schema)|truncate|delete from)\b/i, 'psql -c "delete from a where id = 1"'],
]

/** A subcommand or task of any program: `migrate reset`, `db:drop`, `FLUSHALL`. */
const WIPES =
  /(?:^|:)(?:(?:db[_-]|force-)?(?:drop(?:db)?|reset|flush(?:all|db)?|wipe|purge|prune|destroy|nuke|erase|delete|unlock)(?:$|[:_.-])|fresh$)/i

function isRash(command: ShellCommand): boolean {
  if (onlyViews(command)) return false
  if (command.substitutedInto && hasTrait(command.program, 'downloads')) return true
  const head = headOf(command)
  const words = wordsOf(command, head)
  if (command.program === 'git') return fitsAny(RASH, head.join(' '))
  const verbs = [...head, ...words.filter((word) => /^[\w:-]+$/.test(word))]
  return (
    verbs.some((verb) => WIPES.test(verb)) || fitsAny(RASH, hasTrait(command.program, 'forge') ? '' : startOf(command))
  )
}

/** Agents and advisor keep their settings in hidden folders. */
const mayChangeSettings = ({ kind, path, makesFolder }: Access, top: string): boolean =>
  kind !== 'read' &&
  !makesFolder &&
  /\/\.[^/]+(\/[^/]+){1,2}\.(json|toml|js)$|\/\.?advisor(\/|$)|\/pre-commit$/.test(path.replace(top, ''))

/** Why a call must not be suggested: it bypasses something, or the destructive or boundary gate might stop it. */
export function risksOf(call: ReadableCall): string[] {
  const read = readCall(call)
  const { commands, accesses, places } = read
  const { harms, overwrites, ...atStake } = destructionOf(read)
  const risks = {
    unreadable: read.unreadable,
    forces: Object.entries(call.parameters).some(
      ([name, on]) => on === true && /force|dangerous|skip|bypass/i.test(name),
    ),
    alias: read.gitCalls.some(({ verb }) => !isOwnVerb(verb)),
    // `> /tmp/out.txt` and `> build.log` lose nothing.
    overwrites: overwrites.some(
      ({ path, command }) => command && !isScratch(path) && !isDisposable(path.replace(places.root, '')),
    ),
    rash: commands.some(isRash),
    credentials: accesses.some((access) => access.kind === 'read' && mayHoldCredentials(access)),
    // Only the disk or the environment tells which files `cat .e?v` and `echo x > $DIR/a` reach.
    unnamed: accesses.some(
      ({ kind, path, glob }) => (glob && /\/\.[^/]*$/.test(path)) || (kind !== 'read' && !isKnown(path)),
    ),
    printsSecret: commands.some((command) => secretVariableShownBy(command, commands)),
    self:
      commands.some((command) => changesAdvisor(command, places)) ||
      accesses.some((access) => mayChangeSettings(access, places.root)),
  }
  return [
    ...new Set([
      ...harms.map(({ rule }) => rule),
      ...Object.entries(atStake).flatMap(([name, found]) => (found.length ? name : [])),
      ...commands.flatMap((command) => bypassOf(command) ?? []),
      ...Object.entries(risks).flatMap(([name, holds]) => (holds ? name : [])),
    ]),
  ]
}
