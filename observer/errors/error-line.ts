import { beforeSuggestion } from './suggestions.js'

const STATES_ERROR = /^(?:\S+ )?(?:[\w.]*(?:error|exception)|fatal)\b(?: \[\w+\]|[^:]{0,20}): ?\S/i
/** npm marks every line of its complaint, and only the first sentence says what it is. */
const NPM_SAYS = /^npm (?:error|ERR!) (?!code |errno |syscall |path |\s*$)\S/
/** A test's name may speak of errors. */
const PASSED =
  /^\W*(?:ok|pass(?:ed)?)\b|^[✓✔]|\bPASSED\b|\bno (?:\w+ )?errors\b|^(?!.*\b(?:error|fatal):).*\b(?:no|nothing) (?:\w+ )?fail(?:ed|ures|ing)\b|\b0 (?:errors?|fail(?:ed|ures))\b|\b(?:fail(?:ed|ures)|errors): 0\b/i
/** `===== ERRORS =====` only heads the lines that say what they are. */
const HEADING = /^={3,} (?:ERRORS|FAILURES) ={3,}$/
const HINTS_ERROR =
  /error|fatal|(?<!_)fail|not found|no such|unknown|denied|cannot|can't|could not|unable|invalid|refus|reject|not (?:exist|allowed|supported)|must |requir/i

/** The line most likely to say what went wrong. A traceback says it last, and the last line of a mere look says nothing. */
export function errorLine(all: string[], onlyShown: boolean): string {
  const lines = all.filter((line) => !PASSED.test(line))
  const stated = lines.some((line) => line.startsWith('Traceback'))
    ? lines.findLast((line) => STATES_ERROR.test(line))
    : lines.find((line) => STATES_ERROR.test(line) || NPM_SAYS.test(line))
  const last = onlyShown || lines.at(-1) !== all.at(-1) ? undefined : beforeSuggestion(lines).at(-1)
  return stated ?? lines.find((line) => HINTS_ERROR.test(line) && !HEADING.test(line)) ?? last ?? ''
}

export const tellsOfSuccess = (line: string): boolean => PASSED.test(line)

/** Whether a line may tell of an error. Many that do not are taken in. */
export const hintsAtError = (line: string): boolean =>
  HINTS_ERROR.test(line) && !PASSED.test(line) && !HEADING.test(line)
