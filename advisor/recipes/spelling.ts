// Rewrites a step so that another session can run it: with relative paths, and without this run's temporary ones.

import { posix } from 'node:path'
import { taskOf } from '../../commands/declared-scripts.js'
import { isIncidentalVariable } from '../../commands/jobs.js'
import { unlaunched } from '../../commands/launchers.js'
import { withVariable } from '../../commands/parse.js'
import { isScratch } from '../../commands/places.js'
import { hasTrait } from '../../commands/programs.js'
import { scriptOf } from '../../commands/scripts.js'
import type { ShellCommand, ShellWord } from '../../commands/shell/command.js'
import { literal } from '../../commands/shell/words.js'
import { hasStepTrait } from '../../commands/step-traits.js'
import type { Step } from '../../observer/steps/index.js'
import { singleQuoted } from '../../platform/shell-words.js'
import { locate } from '../../toolcall/locate.js'
import type { Spelling } from './state.js'
import type { Tree } from './tree.js'

const MAX_LENGTH = 300
const TEMPORARY = 'TEMP_PATH'
/** Variables that mean the same in any session. */
const STABLE = /\$\{?(?:PWD|HOME|\w*PATH)\b\}?/g

export function quote(value: string): string {
  if (/^[\w@%+=:,./~-]+$/.test(value)) return value
  return /["`\\!]/.test(value) ? singleQuoted(value) : `"${value}"`
}

/** The same text with its paths as seen from `folder`. Nothing if it holds a value that only that run knew. */
function portable(text: string, folder: string, tree: Tree, start = ''): string | undefined {
  const moved = text
    .replace(/\$\{GIT_TOPLEVEL\}/g, () => posix.join(start || '.', posix.relative(`/${folder}`, '/')))
    .replace(/(?<=^|[=:]|:\/\/)(?:\/(?!\/)|\$\{?TMPDIR\}?|\$\(mktemp)[^:]*/g, (path) => {
      const inside = path[0] === '/' ? tree(locate(path)) : undefined
      if (inside === undefined) return path[0] === '$' || isScratch(path) ? TEMPORARY : path
      const relative = posix.relative(`/${folder}`, `/${inside}`)
      return start && relative ? `${start}/${relative}` : relative || start || '.'
    })
  return /[$`\n]/.test(moved.replace(STABLE, '')) ? undefined : moved.replace(/\$\{(PWD|HOME)\}(?!\w)/g, '$$$1')
}

function spellWords(words: ShellWord[], folder: string, tree: Tree): string[] | undefined {
  const spelt = words.map(({ value, glob, dynamic }) => {
    if (!dynamic && value.includes('$')) return singleQuoted(value)
    const word = portable(value, folder, tree)?.replace(/^\$HOME(?=\/[\w./-]*$)/, '~')
    return word === undefined || glob ? word : quote(word)
  })
  return spelt.every((word) => word !== undefined) ? spelt : undefined
}

const programWord = ({ path }: ShellCommand): ShellWord => ({ ...literal(path), dynamic: path.includes('$') })

/** The files in the project that a command starts or sources. */
function needsOf(command: ShellCommand, place: string, tree: Tree): string[] {
  const script = scriptOf(command)
  const named = [command.path, unlaunched(command).path].filter((path) => path.includes('/'))
  return [...named, ...(script && /[./]/.test(script) ? [script] : [])].flatMap(
    (path) => (!path.includes('$') && tree(locate(path, place))) || [],
  )
}

/** The project's paths, and the shell that a step was written for. */
export interface Site {
  tree: Tree
  tool: string
}

/** `words` are the arguments that stay. `container` is the command that runs the step in one. */
export function spell(step: Step, words: ShellWord[], { tree, tool }: Site, container?: Step): Spelling | undefined {
  const { command } = step
  const outer = container ?? step
  const folder = tree(outer.folder)
  if (folder === undefined || folder.includes('$') || (command.remote && !container)) return undefined
  if (command.wrappers.some((name) => hasStepTrait([name], 'addsWords') || hasTrait(name, 'escalates')))
    return undefined

  const entry = container && [
    programWord(container.command),
    ...container.command.argv.slice(0, -command.argv.length - 1),
  ]
  const line = spellWords([...(entry ?? []), programWord(command), ...words], folder, tree)
  if (!line || line[0]?.includes(TEMPORARY)) return undefined
  if (command.path.includes('/') && !container && !line[0]?.includes('/')) line[0] = `./${line[0]}`
  if (scriptOf(command) && line[1]?.includes(TEMPORARY)) return undefined

  const variables: [name: string, value: string][] = []
  for (const [name, stated] of Object.entries(outer.variables)) {
    const value = portable(stated, folder, tree, '$PWD')
    if (isIncidentalVariable(name) || (value?.includes(TEMPORARY) && /CACHE|TMP|TARGET_DIR/.test(name))) continue
    if (value === undefined) return undefined
    variables.push([name, value && quote(value)])
  }

  const needs = container ? [] : needsOf(command, step.folder, tree)
  const activations: string[] = []
  for (const activation of outer.activations) {
    const sourced = needsOf(activation.command, activation.folder, tree)
    const path = sourced[0] && posix.relative(`/${folder}`, `/${sourced[0]}`)
    const text = path
      ? `${activation.command.program} ${quote(path.includes('/') ? path : `./${path}`)}`
      : activation.command.text
    if (!path && isScratch(activation.command.argv[0]?.value ?? '')) return undefined
    needs.push(...sourced)
    activations.push(text.replace(/ [12&]?>.*/s, ''))
  }
  const written = (shell: string, joiner: string) =>
    [
      ...new Set(activations),
      variables.map(([name, value]) => withVariable(name, value, shell)).join('') + line.join(' '),
    ].join(joiner)
  const text = written('Bash', ' && ')
  const powerShell = tool === 'PowerShell' ? written(tool, '; ') : undefined
  const task = container ? undefined : taskOf(command)
  return text.length > MAX_LENGTH ? undefined : { folder, text, powerShell, needs, task }
}
