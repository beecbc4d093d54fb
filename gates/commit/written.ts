// In `echo … > config.js && git commit -am x` the text is not on the disk yet when the line is judged.

import { basename, dirname, join, relative } from 'node:path'
import type { Access } from '../../commands/accesses.js'
import type { GitCall } from '../../commands/git.js'
import { stagedBy } from '../../commands/git-index.js'
import { globCovers } from '../../commands/globs.js'
import { inlineCode } from '../../commands/inline-code.js'
import { valuesOf } from '../../commands/options.js'
import { outputOf } from '../../commands/output.js'
import { isInside, isKnown } from '../../commands/places.js'
import { hasTrait } from '../../commands/programs.js'
import { isIgnored, isTracked, savedText } from '../../commands/repository/files.js'
import type { Git } from '../../commands/repository/git.js'
import { writesUnseenSecret } from '../../commands/secret-printers.js'
import { findSecrets, mask } from '../../secrets/redact.js'
import { type Disk, type GateInput, type Objection, shown } from '../gate.js'
import { secretsIn } from './secrets.js'

const MAX_WRITES = 200

/** Moving a file that is committed as it is adds nothing to the repository. */
function uncommittedText(path: string, input: GateInput): string {
  const text = input.disk.read(path).text ?? ''
  const committed = text && savedText(input.git(dirname(path)), basename(path), 'commit')
  return committed?.trim() === text.trim() ? '' : text
}

/** The text that a write puts into its file, as far as the line tells it. */
function textOf({ command, path, moved }: Access, input: GateInput, earlier: Map<string, string>): string {
  if (!command) return ''
  const printed = outputOf(command)?.value ?? inlineCode(command)
  if (printed) return printed
  // `sed -i 's/OLD/new/'` writes what its script holds.
  if (hasTrait(command.program, 'editsByScript')) return valuesOf(command.argv).join('\n')
  if (!hasTrait(command.program, 'copies')) return ''
  const sources = input.accesses.filter((one) => one.command === command && one.kind !== 'write' && one.path !== path)
  const read = (file: string) => (moved ? uncommittedText(file, input) : (input.disk.read(file).text ?? ''))
  return sources.map((source) => earlier.get(source.path) ?? read(source.path)).join('\n')
}

/** Whether `git add` or `git commit` takes the file from the working tree. */
function takes(call: GitCall, path: string, git: Git, { places }: GateInput): boolean {
  const { paths = [], untracked, ignored } = stagedBy(call) ?? {}
  const names = (word: string) => !isKnown(word) || word === ':/' || globCovers(places.pathOf(word, call.folder), path)
  if (!paths.some(names)) return false
  return untracked ? ignored || !isIgnored(git, path) : isTracked(git, path)
}

function objectionsTo(access: Access, text: string, file: string, top: string, disk: Disk): Objection[] {
  if (access.command && writesUnseenSecret(access.command)) {
    const reason = `This line writes what may be a secret to ${shown(file)}, and commits it.`
    const way = 'Keep that file out of git, or read the value from the environment.'
    return [{ rule: 'secret', action: 'ask', reason, way, path: access.path }]
  }
  const present = text && !access.replaces ? (disk.read(access.path).text ?? '') : ''
  // A script that takes a secret out of a file names it too.
  const known = findSecrets(text).filter(({ start, end }) => present.includes(text.slice(start, end)))
  const addition = { file, line: present.split('\n').length, text: mask(text, known) }
  return secretsIn({ top, files: [file], additions: [addition] })
}

/** Objects to secrets that the line writes before a commit, into files that the commit will take. */
export function secretsWrittenBefore(commit: GitCall, before: GitCall[], input: GateInput): Objection[] {
  const { commands, accesses, places, disk } = input
  // `cp a config` names `config` both as a file and as a folder.
  const isFolder = (path: string) => disk.exists(`${path}/.`)
  const positions = new Map(commands.map((command, index) => [command, index]))
  const positionOf = ({ command }: Access | GitCall) => (command && positions.get(command)) ?? -1
  const end = positionOf(commit)
  const texts = new Map<string, string>()
  const writes = accesses
    .filter((access) => access.kind === 'write' && !access.command?.remote && positionOf(access) < end)
    .slice(0, MAX_WRITES)
    .map((access) => {
      const text = textOf(access, input, texts)
      texts.set(access.path, text)
      return { access, text }
    })
  const ignoredByLine = (texts.get(join(places.root, '.gitignore')) ?? '').split('\n').map((line) => line.trim())

  return writes.flatMap(({ access, text }, index) => {
    const { path } = access
    const isBelowFile =
      writes[index - 1]?.access.path === dirname(path) && !isFolder(dirname(path)) && writes[index - 1]?.text
    if (!isKnown(path) || !isInside(path, places.root) || isFolder(path) || isBelowFile) return []
    const file = relative(places.root, path).replaceAll('\\', '/')
    const objections = objectionsTo(access, text, file, places.root, disk)
    const isIgnoredByLine = ignoredByLine.some((glob) => glob && globCovers(`**/${glob.replace(/^\/|\/$/g, '')}`, file))
    const git = objections.length && !isIgnoredByLine ? input.git(places.root) : undefined
    if (!git) return []
    const replaced = writes.slice(index + 1).find((later) => later.access.path === path && later.access.replaces)
    const [from, until] = [positionOf(access), replaced ? positionOf(replaced.access) : end]
    const between = [...before, commit].filter((call) => positionOf(call) > from && positionOf(call) <= until)
    return between.some((call) => takes(call, path, git, input)) ? objections : []
  })
}
