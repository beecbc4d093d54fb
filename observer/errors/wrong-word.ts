import type { ShellCommand } from '../../commands/shell/command.js'
import type { Cause } from '../../toolcall/observation.js'
import { tellsOfSuccess } from './error-line.js'

const MAX_WORDS = 40

/** What stands before a word that is called wrong: "no test target named `", "file or directory not found: ". */
const FAULTS_NEXT =
  /\b(?:no|unknown|unrecogni[sz]ed|invalid|unsupported|not (?:found|find|exist|contain|have|locate|open)|(?:cannot|can't|unable to|failed to) (?:find|locate|access|open))\b[\w ]{0,40}(:? ['"`‘]|: | )(?:\S*\/)?$/i
/** And after one: "` did not match any packages", " is not a directory". */
const FAULTS_LAST =
  /^\/?['"`’\]]?:? (?:(?:is|was|file|directory) )?(?:not (?:found|defined|supported|a directory|in std)|(?:did|does) ?n[o']t (?:match|exist|appear)|no such)/i
/** A remark on a line of code, or pytest's on a test. */
const DIAGNOSTIC = /\.\w+[:(]\d+|^E\s/
const OF_A_FILE = /file|director|path/i

function isFaulted(line: string, word: string): boolean {
  const name = word.replace(/^\.\/|\/(?:\.\.\.)?$/g, '')
  if (name.length < 2) return false
  for (let at = line.indexOf(name); at >= 0; at = line.indexOf(name, at + 1)) {
    const [before, after] = [line.slice(0, at), line.slice(at + name.length)]
    if (/[\w.-]$/.test(before) || /^(?:[\w-]|[./:]+\w)/.test(after)) continue
    // A bare word after "no" may be the sentence's own: "no test target".
    const lead = FAULTS_NEXT.exec(before)?.[1]
    if ((lead && (lead !== ' ' || name.includes('/'))) || FAULTS_LAST.test(after)) return true
  }
  return false
}

/** The argument that a line calls missing or wrong, whichever program says so. */
export function wrongWordIn(line: string, commands: ShellCommand[]): Omit<Cause, 'message'> | undefined {
  if (DIAGNOSTIC.test(line) || tellsOfSuccess(line)) return undefined
  const subject = commands
    .flatMap(({ args }) => args.slice(0, MAX_WORDS))
    .map(({ value }) => value.replace(/^-.*?(?:=|$)/s, ''))
    .find((word) => isFaulted(line, word))
  if (subject === undefined) return undefined
  const isPath = /^[\w./~-]+$/.test(subject) && !subject.endsWith('...') && OF_A_FILE.test(line)
  return { kind: isPath && /[/.]/.test(subject) ? 'missing-path' : 'other', subject }
}
