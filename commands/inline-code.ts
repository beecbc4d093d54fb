import { readOptions } from './options.js'
import { isInterpreter } from './programs.js'
import { mark, type ShellCommand } from './shell/command.js'
import { literal } from './shell/words.js'

const LITERAL_ARGUMENT = String.raw`\(\s*(?:[\w.]+\(\s*)?[rf]?['"]([^'"\n]{1,512})['"]\)?`
const CODE_USES = {
  read: new RegExp(String.raw`\b(?:open|readFile(?:Sync)?|Path|File\.read)${LITERAL_ARGUMENT}`, 'g'),
  write: new RegExp(
    String.raw`\b(?:(?:write|append)File(?:Sync)?${LITERAL_ARGUMENT}|open${LITERAL_ARGUMENT}\s*,\s*(?:mode=)?['"][wax]|Path${LITERAL_ARGUMENT}\.write_)`,
    'g',
  ),
  remove: new RegExp(String.raw`\b(?:rmtree|rmSync|rm_rf|unlink(?:Sync)?|os\.remove)${LITERAL_ARGUMENT}`, 'g'),
}

/** The program text that an interpreter is given on the line. */
export function inlineCode({ program, argv, stdin }: ShellCommand): string {
  if (!isInterpreter(program)) return ''
  // Ruby's `-Itest` is a folder, and no `-e st`.
  const valued = `-c -e -p -r --eval${/^(?:ruby|perl)$/.test(program) ? ' -I' : ''}`
  const options = readOptions(argv, { valued, leading: true })
  const [inline] = options.values('-c', '-e', '-p', '-r', '--eval')
  return inline?.value ?? (options.operands.every(({ value }) => value === '-') ? (stdin ?? '') : '')
}

const ASSIGNMENT = /\b([A-Za-z_]\w{0,40}) ?= ?(?:[\w.]{1,40}\(){0,2}(['"][^'"\n]{1,512}['"])/g

/** `p = 'a.txt'; open(p, 'w')` and `p = Path('a.txt'); p.write_text(…)` as if the path stood in the call. */
function withPathsInlined(code: string): string {
  const paths = new Map([...code.matchAll(ASSIGNMENT)].map(([, name, path]) => [name, path]))
  return code
    .replace(/\((\w+)(?=[,)])/g, (whole, name) => (paths.has(name) ? `(${paths.get(name)}` : whole))
    .replace(/\b(\w+)(?=\.write_)/g, (name) => (paths.has(name) ? `Path(${paths.get(name)})` : name))
}

const SHELLS_OUT = /\b(?:system|popen|execSync|subprocess\.\w+)\(\s*(['"])(.{1,1000}?)\1/g

/** `python -c "os.system('rm a')"` runs `rm a`. A heredoc's script is more likely to be quoting such a line. */
export const linesRunBy = (command: ShellCommand): string[] =>
  command.stdin === undefined ? [...inlineCode(command).matchAll(SHELLS_OUT)].map(([, , line = '']) => line) : []

/** Only paths that are written out in the code. */
export function usedByCode(source: string) {
  const code = withPathsInlined(source)
  const named = (pattern: RegExp) =>
    [...code.matchAll(pattern)].map(([, ...paths]) => literal(paths.join('').replace(/^~/, mark('HOME'))))
  const write = named(CODE_USES.write)
  const read = named(CODE_USES.read).filter(({ value }) => !write.some((word) => word.value === value))
  // Code that reads or appends anywhere is taken to be editing.
  const replaces =
    !/read|load|append|require(?!\(['"](?:node:)?(?:fs|path|os)\b)|['"][arx][b+]?['"]|open\([^,()]*\)/i.test(code)
  return { read, write, replaces, remove: named(CODE_USES.remove), recursive: /rmtree|recursive|rm_rf/.test(code) }
}
