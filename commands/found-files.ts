import { type GitCommand, gitOf } from './git.js'
import { readOptions, valuesOf } from './options.js'
import type { ShellCommand, ShellWord } from './shell/command.js'
import { literal } from './shell/words.js'

/** Tests of `find` that leave most files alone. `-type f` does not. */
const NARROWING = /^-(i?name|i?path|i?regex|i?wholename|[acm](time|min)|newer\w*|empty|size|user|perm|inum|x?type)$/

/** A command that `find` runs as a test before it acts. */
const RUNS_TEST = / -exec (test|\[|grep|cmp) [^;]*; -(delete|exec|print)/

/** Stands for the files of a folder that pass some test. */
export const SOME_FILES = '?*'

/** A glob for names that a command lists. */
export interface Found extends ShellWord {
  /** Git lists only the files whose status letters match. */
  states?: RegExp
  /** `find src` lists what lies in folders too, and `ls src` does not. */
  deep?: boolean
  /** `find -type d` */
  onlyFolders?: boolean
  /** `for f in *; do [ -s $f ] || rm $f; done` may spare any name. */
  tested?: boolean
}

function foundByFind({ argv }: ShellCommand): Found[] {
  const words = argv.filter(({ value }, index) => index > 1 || !/^-[HLP]$/.test(value))
  const firstTest = words.findIndex(({ value }) => /^[-(!]/.test(value))
  const starts = firstTest < 0 ? words : words.slice(0, firstTest)
  const tests = words.flatMap(({ value }, index) => {
    const operand = words[index + 1]?.value ?? ''
    const negated = /^(!|-not)$/.test(words[index - 1]?.value ?? '')
    const narrows = NARROWING.test(value) && !negated && operand !== '*' && !(value === '-type' && operand !== 'l')
    return narrows ? [/^-i?name$/.test(value) ? operand : SOME_FILES] : []
  })
  const names = tests.filter((test) => test !== SOME_FILES)
  const line = ` ${valuesOf(words).join(' ')} `
  const onlyFolders = line.includes(' -type d ') && !/ (-or?|(!|-not) -type d) /.test(line)
  return (starts.length ? starts : [literal('.')]).flatMap((start): Found[] => {
    const found = { ...start, onlyFolders, deep: true }
    const below = (glob: string) => ({ ...found, value: `${start.value}/${glob}`, glob: true })
    if (tests.length || RUNS_TEST.test(line))
      return (names.length ? names : [SOME_FILES]).map((name) => below(`**/${name}`))
    return [line.includes(' -maxdepth 1 ') ? { ...below('*'), deep: false } : found]
  })
}

function foundByGit({ verb, options, operands, folders }: GitCommand): Found[] {
  if (verb !== 'ls-files' || folders.length || options.has('-d', '--deleted')) return []
  const untracked = options.has('-i', '--ignored') ? /!/ : options.has('--exclude-standard') ? /\?/ : /[?!]/
  const states = options.has('-o', '--others') ? untracked : /[^?!]/
  // In a pathspec, `*` also crosses folders.
  const globOf = (path: string) =>
    path.includes('*') ? path.replace(/[^/]*$/, '**/$&') : /\w\.\w+$/.test(path) ? path : `${path}/**/${SOME_FILES}`
  return (operands.length ? operands : ['.']).map((path) => ({
    ...literal(globOf(path)),
    glob: true,
    states,
    deep: true,
  }))
}

/** `^a|\.log$` is `a*` and `*.log`. Empty for a pattern with any other syntax. */
function globsOf(pattern: string, wholeLine: boolean): string[] {
  const choices = pattern.split(/\\?\|/).map((choice) => /^(\^?)((?:[\w.-]|\\\.)+)(\$?)$/.exec(choice))
  const open = (anchor?: string) => (anchor || wholeLine ? '' : '*')
  const globs = choices.flatMap((match) =>
    match ? open(match[1]) + match[2]?.replaceAll('\\', '') + open(match[3]) : [],
  )
  return globs.length === choices.length ? globs : []
}

function keptByGrep({ argv }: ShellCommand, listed: Found[]): Found[] {
  const options = readOptions(argv, { valued: '-e' })
  const patterns = valuesOf(options.has('-e') ? options.values('-e') : options.operands)
  const globs = globsOf(patterns.join('|'), options.has('-x'))
  const named = (found: Found, value: string) => ({ ...found, value, glob: true })
  if (options.has('-v', '--invert-match')) {
    const without = (_: string, earlier = '.git') => `!(${[earlier, ...globs].join('|')})`
    return listed.map((found) =>
      found.deep && !found.glob
        ? named(found, `${found.value}/${without('')}`)
        : { ...found, value: found.value.replace(/(?<=^|\/)(?:\*|!\((.*)\))$/, without) },
    )
  }
  const anyName = /(?<=^|\/)\??\*$/
  return listed
    .map((found) => (found.deep && !found.glob ? named(found, `${found.value}/**/*`) : found))
    .filter(({ value }) => anyName.test(value))
    .flatMap((found) => globs.map((glob) => named(found, found.value.replace(anyName, glob))))
}

const MAX_STAGES = 8
const MAX_FOUND = 64

/** Globs for the names that a command lists, where the line tells. */
export function foundBy(command: ShellCommand, stage = 0): Found[] {
  const { program, argv, pipedFrom } = command
  if (program === 'find') return foundByFind(command)
  const git = gitOf(command)
  if (git) return foundByGit(git)
  if (program === 'ls') {
    const { operands } = readOptions(argv)
    return operands.length ? operands : [{ ...literal('*'), glob: true }]
  }
  if (!pipedFrom || stage >= MAX_STAGES || !/^([ef]?grep|sort|uniq|tac|tee|tr|cat)$/.test(program)) return []
  const listed = foundBy(pipedFrom, stage + 1)
  return program.endsWith('grep') ? keptByGrep(command, listed).slice(0, MAX_FOUND) : listed
}
