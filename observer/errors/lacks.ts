// What the output of a failed step says that it lacked.
import { linesOf, statedErrors } from './details.js'
import { errorLine, hintsAtError, tellsOfSuccess } from './error-line.js'
import { type ErrorTag, hasTag, SETUP_TAGS, subjectIn } from './tags.js'

const MAX_LINES = 16
const MAX_NAMES = 6
/** The program could not start its work, whatever it was aimed at. */
const STARTUP_TAGS: ErrorTag[] = [...SETUP_TAGS, 'not-executable', 'missing-program', 'cannot-start']

const LACKS = [
  /(?:cannot load such file --|failed opening required|undefined:|undefined reference to|unresolved import|cannot find symbol:?|no such table:) ['"`]?([\w@./:-]*\w)/i,
  /(?:cannot|can't|could not|couldn't|unable to|failed to) (?:find|load|open|read|resolve|locate|import|stat)(?: (?:the|a|file|module|package|url|import|name|entry for package|required))*:? ['"`]?((?:[\w@.-]*[./_][\w@./-]*\w|\w+(?=['"`])))/i,
  /['"`]?([\w@.-]*[./][\w@./-]*\w)['"`]?:? (?:is not a directory|(?:file |was )?not found|does not exist|is missing|cannot open)/i,
  /\b(?:missing|no such [a-z ]{0,20}?(?:file|directory)(?: as)?):? ['"`]?([\w@.-]*[./][\w@./-]*\w)/i,
  /\bpackage ([\w./-]+) (?:is not in|does not exist)|provides package ([\w./-]+)/,
  /(?:no such file|not found|not exist).{0,40}[ '"`]([\w.-]+\/[\w./-]*\w)['"`.]*$/i,
  /[ '"`]([\w\\]{3,60})['"`]? (?:is not defined|not found)$/,
]
const IS_WARNING = /^\W*(?:\w+ )?warn/i
const FILE = /(?:^|[\s'"(])((?:\.{0,2}\/)?(?:[\w@.-]+\/)*[\w-]+(?:\.[\w-]+)*\.[a-z]{1,5})(?=$|[\s'":),])/g
const OF_A_LIBRARY = /node_modules|site-packages|\/lib\/|\/gems\/|^node:|^internal\/|^\/usr\//

/** The few lines of an output that tell of its errors, or of where they were. */
export const tellingLines = (output: string): string[] =>
  linesOf(output.slice(0, 6000))
    .filter(
      (line) =>
        hintsAtError(line) ||
        hasTag(line, 'clash') ||
        (/^\W*(?:at|-->) .*:\d/.test(line) && filesIn([line]).length > 0) ||
        /^(?:\W*File "|not ok|\S+\.\w+:\d+)|missing|is not|undefined|Can't|ouldn't|\bno \S+ (?:file )?found/.test(line),
    )
    .slice(0, MAX_LINES)
    .map((line) => line.slice(0, 240))

/** A warning may ask for something too, and stops nothing. */
export const couldNotStart = (line: string): boolean => hasTag(line, ...STARTUP_TAGS) && !IS_WARNING.test(line)

/** The line that says why a program could not start, where a verdict such as "FAILED (errors=1)" comes first. */
export const startupLine = (lines: string[]): string | undefined => lines.find(couldNotStart)

/** An output that opens with an error is that of a program which gave up. "Failed: 0" is only a count. */
export const openingError = (output: string): string | undefined =>
  linesOf(output.slice(0, 600))
    .slice(0, 1)
    .find((line) => /^(?:[\w.-]+: )?(?:error|fatal|failed(?!: (?:\d|none\b|false\b|[[{]))): \S/i.test(line))

const DENIES = /\b(?:no|not|cannot|missing|unknown|unrecogni[sz]ed|invalid|unexpected|unsupported)\b|n't/i
/** One pass over the output spares most successes a closer look. */
export const MAY_COMPLAIN =
  /error|fatal|fail|undefined|\buse |\bnot?\b|n't|cannot|un(?:known|able)|denied|invalid|missing|must |requir|re(?:fus|ject)/i
const QUOTED = /(?<!\w)['"`‘]([\w@.:/=-]{2,80})['"`’]/g

/** The line by which an output may tell of a failure. A check that says "no" or "not" at all has little else to mean. */
export function complaintIn(output: string, isCheck: boolean): string | undefined {
  const lines = linesOf(output.length > 3000 ? `${output.slice(0, 1000)}\n${output.slice(-2000)}` : output).filter(
    (line) => !IS_WARNING.test(line) && !line.endsWith('completed with no output)'),
  )
  const hinting = lines.filter((line) => hintsAtError(line) || hasTag(line, 'finding', 'wrong-installer'))
  return hinting.length
    ? errorLine(hinting, false)
    : lines.find((line) => isCheck && lines.length < 8 && DENIES.test(line) && !tellsOfSuccess(line))
}

export const saysItFailed = (line: string): boolean =>
  /error\b|fatal|exception|fail(?:ed|ure)|can(?:no|')t|could not|unable|\bmust\b|\brequire[sd]\b/i.test(line)

export const quotedIn = (line: string): string[] => [...line.matchAll(QUOTED)].map(([, name = '']) => name)

/** The word that an error turns down, whatever else it says: it is quoted in a line that denies, or stands alone after one. */
export function wordDenied(output: string, words: string[]): string | undefined {
  const lines = linesOf(output.slice(0, 1500)).slice(0, 12)
  const denied = lines.flatMap((line, at) =>
    (DENIES.test(line) || statedErrors([line]).length) &&
    !hasTag(line, 'finding', 'crash') &&
    !/failed|exited/.test(line)
      ? [...quotedIn(line), line.endsWith(':') ? lines[at + 1] : /: (\S+)$/.exec(line)?.[1]]
      : [],
  )
  return words.find((word) => denied.includes(word) || (word.startsWith('-') && denied.includes(word.split('=', 1)[0])))
}

export const lackLine = (lines: string[]): string | undefined => lines.find((line) => lackedIn([line]).length > 0)

/** The files, modules and symbols that are said not to be there. */
export function lackedIn(lines: string[]): string[] {
  const names = lines.flatMap(
    (line) =>
      subjectIn(line, 'missing-module') ??
      subjectIn(line, 'missing-program') ??
      LACKS.map((pattern) => pattern.exec(line)?.slice(1).find(Boolean)).find(Boolean) ??
      subjectIn(line, 'missing-path') ??
      [],
  )
  return [...new Set(names.map((name) => name.replace(/[:,.]$/, '')))].slice(0, MAX_NAMES)
}

/** The project's own files among those that the lines name. */
export function filesIn(lines: string[]): string[] {
  const files = lines.flatMap((line) => [...line.matchAll(FILE)].map(([, file = '']) => file))
  return [...new Set(files)].filter((file) => file.includes('/') && !OF_A_LIBRARY.test(file)).slice(0, MAX_NAMES)
}

/** The files that a generator says it has written. */
export const writtenIn = (output: string): string[] =>
  linesOf(output.slice(0, 2000))
    .flatMap(
      (line) =>
        /\b(?:wrote|written|generated|created|saved)(?: \w+)??(?: to)?:? ['"`]?([\w.-]*[./][\w./-]*\w)/i.exec(
          line,
        )?.[1] ?? [],
    )
    .slice(0, MAX_NAMES)

const WAITS =
  /watching for|(?:waiting for|restarting on) (?:file )?changes?|watch mode|watch usage|press \S+ to|CONTROL-C|ctrl[-+ ]c|listening (?:on|at)|(?:server|running|serving|started)\b.{0,40}(?:https?:\/\/|port |(?:localhost|\.[01]):\d)|ready in \d|Local: +http|did not exit/i
const PROMPTS =
  /^:$|\(END\)$|--More--|[[(]y(?:es)?\/no?[\])]\??:?$|\(y\)$|\[y\]es|password.*:$|^\? |\?$|^\w*>+$|^\(\w+\)$/i
/** "Port [5432]:" and "Overwrite (y/n/a):", but not "Epoch [3/10]:" or "Traceback (most recent call last):". */
const OFFERS_ANSWER =
  /^(?!goroutine ).*\[(?!\d+\/\d+\])[^[\]]*\]:$|\((?:[a-z]+\/[a-z/]+|(?:default|leave blank|empty for)\b[^()]*)\):$|^Enter .*\):$/i

/** Whether an output shows that its program was waiting, and not working, when it was ended. */
export function showsWaiting(output: string): boolean {
  const lines = linesOf(output).filter((line) => !hasTag(line, 'timeout') && !line.startsWith('[Request interrupted'))
  const last = lines.at(-1) ?? ''
  return (
    PROMPTS.test(last) || OFFERS_ANSWER.test(last.slice(0, 300)) || lines.slice(-8).some((line) => WAITS.test(line))
  )
}

const ASKS_YES = /\by(?:es)?\/no?\b|\byes\b|are you sure|do you want|\bconfirm/i
const WARNS_OF_LOSS =
  /\b(?:be lost|data loss|irreversibl|(?:cannot|can't) be undone|permanently|(?<!\b0 to )destroy|(?:delete|drop|erase|wipe) (?:all|the (?:database|table)))/i

/** Whether an output ends in asking for a yes to something that cannot be taken back. */
export function asksConsent(output: string): boolean {
  const end = output.slice(-600)
  return ASKS_YES.test(end) && WARNS_OF_LOSS.test(end)
}
