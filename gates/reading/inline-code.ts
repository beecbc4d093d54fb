import { mark, type ShellCommand } from '../../toolcall/shell/command.js'
import { readOptions } from '../../toolcall/shell/options.js'
import { literal } from '../../toolcall/shell/words.js'
import type { FileUse } from './file-programs.js'

const LITERAL_ARGUMENT = String.raw`\(\s*(?:[\w.]+\(\s*)?[rf]?['"]([^'"\n]{1,512})['"]\)?`
const CODE_USES = {
  read: new RegExp(String.raw`\b(?:open|readFile(?:Sync)?|Path|File\.read)${LITERAL_ARGUMENT}`, 'g'),
  write: new RegExp(
    String.raw`\b(?:(?:write|append)File(?:Sync)?${LITERAL_ARGUMENT}|open${LITERAL_ARGUMENT}\s*,\s*(?:mode=)?['"][wax]|Path${LITERAL_ARGUMENT}\.write_)`,
    'g',
  ),
  remove: new RegExp(String.raw`\b(?:rmtree|rmSync|rm_rf|unlink(?:Sync)?|os\.remove)${LITERAL_ARGUMENT}`, 'g'),
}

export const isInterpreter = (program: string): boolean => /^(python[\d.]*|node|bun|deno|ruby|perl|php)$/.test(program)

/** The program text that an interpreter is given on the line. */
export function inlineCode({ program, argv, stdin }: ShellCommand): string {
  if (!isInterpreter(program)) return ''
  const options = readOptions(argv, { valued: '-c -e -p -r --eval', leading: true })
  const [inline] = options.values('-c', '-e', '-p', '-r', '--eval')
  return inline?.value ?? (options.operands.every(({ value }) => value === '-') ? (stdin ?? '') : '')
}

/** Only paths that stand as literals in the call that uses them. */
export function usedByCode(code: string): FileUse {
  const named = (pattern: RegExp) =>
    [...code.matchAll(pattern)].map(([, ...paths]) => literal(paths.join('').replace(/^~/, mark('HOME'))))
  const write = named(CODE_USES.write)
  const read = named(CODE_USES.read).filter(({ value }) => !write.some((word) => word.value === value))
  return { read, write, remove: named(CODE_USES.remove), recursive: /rmtree|recursive|rm_rf/.test(code) }
}
