import { parse } from 'jsonc-parser'
import { isRecord } from '../toolcall/json.js'
import { hasTrait } from './programs.js'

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

/** Whether the manifest that `program` reads has this script or target. `read` gives a file of the project's folder. */
export function declaresScript(program: string, name: string, read: (file: string) => string | undefined): boolean {
  if (hasTrait(program, 'nodePackages')) {
    const manifest: unknown = parse(read('package.json') ?? '')
    return isRecord(manifest) && isRecord(manifest.scripts) && Object.hasOwn(manifest.scripts, name)
  }
  const lines = (RULE_FILES.get(program) ?? []).flatMap((file) => read(file)?.split('\n') ?? [])
  return lines.some((line) => /^([^\s#.][^:=]*):(?!=)/.exec(line)?.[1]?.split(/\s+/).includes(name))
}
