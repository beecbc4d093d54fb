import { parse } from 'jsonc-parser'
import { isRecord } from '../toolcall/json.js'
import { hasTrait, isKnownProgram } from './programs.js'
import type { ShellCommand } from './shell/command.js'

/** `npm test` for `npm run test`, and the other way round. `bun test` is bun's own runner, and no script. */
export function otherSpellingOf([program = '', verb = '', name]: string[]): string | undefined {
  const needsNoRun = (script: string) =>
    program === 'npm' ? /^(?:test|start|stop|restart)$/.test(script) : program === 'pnpm' || program === 'yarn'
  if (verb === 'run') return name && needsNoRun(name) ? `${program} ${name}` : undefined
  return needsNoRun(verb) ? `${program} run ${verb}` : undefined
}

const RULE_FILES = new Map([
  ['make', ['GNUmakefile', 'makefile', 'Makefile']],
  ['just', ['justfile', 'Justfile']],
])

/** The `scripts` in the text of a `package.json`. */
export function declaredScripts(text: string): Record<string, unknown> {
  const manifest: unknown = parse(text)
  return isRecord(manifest) && isRecord(manifest.scripts) ? manifest.scripts : {}
}

/** Whether the manifest that `program` reads has this script or target. `read` gives a file of the project's folder. */
export function declaresScript(program: string, name: string, read: (file: string) => string | undefined): boolean {
  if (hasTrait(program, 'nodePackages')) return Object.hasOwn(declaredScripts(read('package.json') ?? ''), name)
  const lines = (RULE_FILES.get(program) ?? []).flatMap((file) => read(file)?.split('\n') ?? [])
  return lines.some((line) => /^([^\s#.][^:=]*):(?!=)/.exec(line)?.[1]?.split(/\s+/).includes(name))
}

/** The script or target that a command runs from the manifest in its own folder. */
export function taskOf({ program, argv }: ShellCommand): { program: string; name: string } | undefined {
  const words = argv.map(({ value }) => value).filter((word) => !/^(?:-s|--silent|-j\d*|\w+=.*)$/.test(word))
  const [first = '', second] = words
  if (words.some((word) => /^(?:-[CfFrw]|--(?:filter|prefix|cwd|dir|workspaces?|recursive|file))\b/.test(word)))
    return undefined
  const isScript =
    first === 'run' || (program !== 'bun' && /^(?:test|start|build|lint|dev|check|typecheck)$|:/.test(first))
  const name = RULE_FILES.has(program)
    ? first
    : hasTrait(program, 'nodePackages') && isScript && (first === 'run' ? second : first)
  return name && /^[\w:-]+$/.test(name) && name[0] !== '-' ? { program, name } : undefined
}

/** The same as `declaresScript`, or nothing where the task may be declared somewhere else. */
export function declaresTask(
  { program, name }: { program: string; name: string },
  read: (file: string) => string | undefined,
): boolean | undefined {
  if (declaresScript(program, name, read)) return true
  const texts = (RULE_FILES.get(program) ?? ['package.json']).flatMap((file) => read(file) ?? [])
  // npm looks in the folders above, a Makefile may be generated, and bun runs an installed program by its name.
  const isOpen = texts.some((text) =>
    /^(?:-?include|import|mod) |^[^#\s]*[%$][^=\n]*:/m.test(RULE_FILES.has(program) ? text : ''),
  )
  return !texts.length || isOpen || isKnownProgram(name) ? undefined : false
}

/** `npm run test` is `npm test`, but `npm run install` and `bun run test` are scripts beside a subcommand of that name. */
export function withoutRun(program: string, operands: string[]): string[] {
  const [first, script] = operands
  if (!hasTrait(program, 'nodePackages') || first !== 'run' || !script) return operands
  const isOwn = /^(install|add|ci|update)$/.test(script) || (program === 'bun' && /^(test|build)$/.test(script))
  return isOwn ? operands : operands.slice(1)
}
