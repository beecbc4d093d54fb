// The other ways to start the same check: `npx vitest run a.ts` for `npm test -- a.ts`, `pytest` for `python -m pytest`.
import { reportsFaults } from './checks.js'
import { declaredScripts, taskOf } from './declared-scripts.js'
import { headOf } from './head.js'
import { withLaunched } from './launchers.js'
import { isOption } from './options.js'
import { hasTrait, isInterpreter } from './programs.js'
import type { ShellCommand } from './shell/command.js'
import { parseShell } from './shell/parse.js'

/** How each package manager starts an installed program. */
const LAUNCHER_OF = new Map([
  ['npm', 'npx'],
  ['pnpm', 'pnpm exec'],
  ['yarn', 'yarn'],
  ['bun', 'bunx'],
])
const PYTHON_MODULE = /^(?:python3? -m )?((?:pytest|mypy|ruff|flake8|pylint)\b.*)/s

export const typedWords = ({ path, args }: ShellCommand): string[] => [path, ...args.map(({ text }) => text)]

/** The scripts that run one check and nothing else, not even a `pretest` or a `posttest`. */
function plainScripts(manifest: string): [name: string, body: ShellCommand][] {
  const scripts = declaredScripts(manifest)
  return Object.entries(scripts).flatMap(([name, text]): [string, ShellCommand][] => {
    const isPlain =
      typeof text === 'string' &&
      /^\w[\w-]*(?: [\w@:=./-]+)*$/.test(text) &&
      !['pre', 'post'].some((when) => when + name in scripts)
    const [body] = isPlain && /^\w[\w:-]*$/.test(name) ? parseShell(text).commands : []
    const isCheck = body && !body.wrappers.length && !hasTrait(body.program, 'nodePackages') && reportsFaults(body)
    return isCheck ? [[name, body]] : []
  })
}

function asProgram(command: ShellCommand, manifest: string): string[] {
  const { name } = taskOf(command) ?? {}
  const [, body] = plainScripts(manifest).find(([one]) => one === name) ?? []
  const words = typedWords(command)
  const rest = words.slice(words.indexOf(name ?? '') + 1)
  const dashes = rest.includes('--') ? rest.indexOf('--') : rest.length
  // npm keeps the options before `--` for itself.
  if (!body || (command.program === 'npm' && rest.slice(0, dashes).some(isOption))) return []
  const launcher = isInterpreter(body.program) ? [] : [LAUNCHER_OF.get(command.program)]
  return [[...launcher, body.text, ...rest.toSpliced(dashes, 1)].join(' ')]
}

function asScript(inner: ShellCommand, manifest: string): string[] {
  const words = typedWords(inner)
  // `vitest run` is another job than a script that says `vitest`.
  const runs = (body: ShellCommand) =>
    headOf(body).join() === headOf(inner).join() && typedWords(body).every((word, at) => word === words[at])
  return plainScripts(manifest).flatMap(([name, body]) => {
    const rest = words.slice(typedWords(body).length)
    return [...(runs(body) ? LAUNCHER_OF.keys() : [])].map((manager) => {
      const run = name === 'test' && manager !== 'bun' ? [] : ['run']
      return [manager, ...run, name, ...(manager === 'npm' && rest.length ? ['--'] : []), ...rest].join(' ')
    })
  })
}

/** `readManifest` gives the `package.json` of the command's folder. */
export function otherSpellings(command: ShellCommand, readManifest: () => string | undefined): string[] {
  if (command.remote || command.wrappers.length) return []
  if (LAUNCHER_OF.has(command.program) && taskOf(command)) return asProgram(command, readManifest() ?? '')
  if (!reportsFaults(command)) return []
  const line = typedWords(command).join(' ')
  const [, module] = PYTHON_MODULE.exec(line) ?? []
  if (module) return [module, `python -m ${module}`, `python3 -m ${module}`].filter((one) => one !== line)
  const [, inner, deeper] = withLaunched(command)
  if (command.program === 'node') return asScript(command, readManifest() ?? '')
  const start = line.slice(0, -typedWords(inner ?? command).join(' ').length - 1)
  return inner && !deeper && [...LAUNCHER_OF.values()].includes(start) ? asScript(inner, readManifest() ?? '') : []
}
