import { type ToolUse, textOf } from '../toolcall/parameters.js'
import { type FileUse, fileUsesOf } from './file-programs.js'
import { type Found, foundBy } from './found-files.js'
import type { GitCall } from './git.js'
import { outputOf } from './output.js'
import type { Places } from './places.js'
import { findDeletes } from './programs.js'
import { FED, mark, type ShellCommand, type ShellWord, UNKNOWN } from './shell/command.js'
import { literal } from './shell/words.js'
import { filesOfTool } from './tools.js'

/** What is copied or moved to a path. */
export interface Source {
  path: string
  glob: boolean
  contents?: boolean
  /** A loop or `find -exec` hands over its names one at a time. */
  inTurn: boolean
}

type Manner = Omit<FileUse, 'read' | 'write' | 'remove' | 'transfers'>

/** One thing that a call does to one path. */
export interface Access extends Manner, Pick<Found, 'states' | 'tested'> {
  kind: 'read' | 'write' | 'remove'
  /** Absolute, unless it starts with something that the line does not tell. */
  path: string
  glob: boolean
  /** What is copied or moved here. `cp a b` also writes `b/a`, in case `b` is a folder, and that access has none. */
  sources?: Source[]
  /** Written with a slash at its end. */
  intoFolder?: boolean
  /** Missing for a tool such as Edit. */
  command?: ShellCommand
}

const MAX_LISTED = 500
const STREAMS = /^\/dev\/(null|std(in|out|err)|tty|fd\/\d+)$/

function redirected({ redirects }: ShellCommand): FileUse[] {
  const files = redirects.filter(
    ({ operator, resolved }) => !(operator.endsWith('&') && /^(\d+|-)$/.test(resolved.value)),
  )
  const having = (sign: RegExp) => files.filter(({ operator }) => sign.test(operator)).map(({ resolved }) => resolved)
  return [
    { read: having(/</), write: having(/>>|<>/) },
    { write: having(/^&?>[|&]?$/), replaces: true },
  ]
}

function usedByGit({ verb, options }: GitCall): FileUse {
  const { operands, dashes } = options
  if (verb === 'rm' && !options.has('--cached')) return { remove: operands, recursive: true, moved: true }
  if (verb === 'mv')
    return {
      remove: operands.slice(0, -1),
      write: operands.slice(-1),
      recursive: true,
      moved: true,
      replaces: options.has('-f', '--force'),
    }
  if (verb === 'restore' && !options.has('--staged', '-S')) return { write: operands }
  if (verb === 'checkout' && dashes !== undefined) return { write: operands.slice(dashes) }
  if (verb !== 'show') return {}
  return {
    fromHistory: true,
    read: operands.flatMap((word) =>
      word.value.includes(':') ? { ...word, value: word.value.replace(/.*:/, '') } : [],
    ),
  }
}

/** The names in a file that feeds a command: `cat a | xargs rm`, `rm $(cat a)`, `xargs rm < a`, `while read …; done < a`. */
function listedInFile(feeder: ShellCommand, places: Places): Found[] {
  const { readFile, pathOf } = places
  if (feeder.remote) return []
  if (feeder.pipedFrom && /^(sort|uniq|tr|cat)$/.test(feeder.program)) return listedInFile(feeder.pipedFrom, places)
  const uses = [...redirected(feeder), ...(/^(cat|sort|uniq|tac)$/.test(feeder.program) ? fileUsesOf(feeder) : [])]
  const texts = uses.flatMap(({ read = [] }) =>
    read.map(({ value }) => readFile?.(pathOf(value, feeder.workdir)) ?? ''),
  )
  const names = texts.join('\n').match(/[^\r\n\0]+/g) ?? []
  return [...new Set(names.flatMap((line) => [line, ...line.split(/\s+/)]))].slice(0, MAX_LISTED).map(literal)
}

function namedBy(word: ShellWord, kind: Access['kind'], command: ShellCommand, places: Places): Found[] {
  const { fedBy, guarded } = command
  const lister = word.value === FED ? fedBy : word.value === UNKNOWN ? word.printedBy : undefined
  const isFed = kind === 'remove' && (word.value === FED || word.value === UNKNOWN)
  const inFile = isFed ? listedInFile(lister ?? command, places) : []
  if (inFile.length) return inFile
  // `git ls-files -o | xargs rm`: only for a removal does a gate ask git which files are listed.
  const found = lister ? foundBy(lister).filter(({ states }) => !states || kind === 'remove') : []
  const isListed = found.length > 0 || (word.value === FED && fedBy)
  // A loop's `$f` or xargs's `{}` is one name at a time, so a test before `rm` may spare some. `rm *` spares none.
  const takesTurns = (isListed || word.glob) && !/[*?[(`]/.test(word.text)
  return (isListed ? found : [word]).map((name) => ({ ...name, tested: guarded && takesTurns && kind === 'remove' }))
}

function accessesBy(command: ShellCommand, use: FileUse, workdir: string, places: Places): Access[] {
  const { recursive, moved, replaces, replacesLink, makesFolder, mirrors, fromHistory, transfers } = use
  const sourcesOf = (target: ShellWord) =>
    transfers
      ?.flatMap((transfer) => (transfer.target === target ? transfer.sources : []))
      .flatMap((word) =>
        namedBy(word, 'read', command, places).map(({ value, glob }) => ({
          path: places.pathOf(value, workdir),
          glob,
          contents: word.contents,
          inTurn: word.value.includes(FED) || /^"?\$\{?\w+\}?"?$|\{\}/.test(word.text),
        })),
      )
  return (['read', 'write', 'remove'] as const).flatMap((kind) =>
    (use[kind] ?? []).flatMap((word) =>
      namedBy(word, kind, command, places)
        .filter(({ value }) => value && value !== '-' && !STREAMS.test(value))
        .filter(({ onlyFolders }) => !onlyFolders || kind !== 'remove' || recursive)
        .map(({ value, glob, states, deep, tested }) => ({
          kind,
          path: places.pathOf(value, workdir),
          glob,
          states,
          tested,
          command,
          recursive: recursive || (deep && !tested),
          moved,
          mirrors,
          fromHistory,
          ...(kind === 'write' && {
            replaces,
            replacesLink,
            makesFolder,
            sources: sourcesOf(word),
            intoFolder: value.endsWith('/'),
          }),
        })),
    ),
  )
}

/** All that a write puts in its file, where the call itself holds the text. */
export const writtenTextOf = ({ command }: Access, { parameters }: ToolUse): string | undefined =>
  command ? outputOf(command)?.value : textOf(parameters.content)

export function accessesOfCommand(command: ShellCommand, gitCalls: GitCall[], places: Places): Access[] {
  const uses = [
    ...redirected(command),
    ...fileUsesOf(command),
    findDeletes(command) ? { remove: foundBy(command) } : {},
  ]
  return [
    ...uses.flatMap((use) => accessesBy(command, use, command.workdir, places)),
    ...gitCalls.flatMap((git) => accessesBy(command, usedByGit(git), git.folder, places)),
  ]
}

export const accessesOfTool = (use: ToolUse, places: Places): Access[] =>
  filesOfTool(use).map((file) => ({
    ...file,
    path: places.pathOf(file.path.replace(/^~(?=[/\\]|$)/, mark('HOME'))),
    glob: false,
  }))
