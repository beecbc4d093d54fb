// What a commit hook asks for. Git adds no word of its own when one says no.
import type { Cause } from '../../toolcall/observation.js'
import { oneLine } from '../../toolcall/quote.js'
import { reasonOfHook } from './hook-reason.js'
import { hasTag, linesOf } from './index.js'

const MAX_LENGTH = 160
const MAX_DEMANDS = 2
/** More lines than this are a check's report. */
const TERSE_LINES = 25
const FROM_GIT =
  /^(?:Exit code|fatal:|hint:|warning:|On branch|Your branch|Switched to|Changes |Untracked|\(use "git|(?:modified|deleted|new file):|[ MADRU?]{1,2} \S+$|\* \S+$|gpg|error: (?:gpg|pathspec|unknown|unable|cannot|could not|Committing is not)|usage:|\(eval\)|\S*sh:)/
/** What `git diff --stat` and `git log --oneline` print after the commit. */
const FROM_A_LOOK = /^\s*(?:\S+ +\| +\d+|\d+ files? changed|(?:create|delete) mode |[0-9a-f]{7,12} )/
/** A rule speaks of what is wanted. A report that a hook or a tool failed does not. */
const ASKS =
  /\b(?:must|needs?|requires?d?|should|missing|expected|(?:can)?not|no|don't|invalid|breaks|forbidden|please|add|run|use|first|instead|stale|out of date|too long|longer|limit|exceeds?|only|at most|without)\b/i
const ONLY_REPORTS =
  /\b(?:script failed|hook (?:exited|failed)|exit code)\b|^\S+:\d+[:)]|--no-verify|\b(?:SKIP|HUSKY|LEFTHOOK)\w*=|\b(?:bypass|to skip)\b/
const ABOUT_COMMITS =
  /\b(?:commits?|message|subject|trailer|branch|staged?|sign|change ?log|changes(?:et)?|ticket|scope|header)/i

/** The rules that the output of a refused commit states. A linter's findings in a hook are none. */
export function demandsIn(output: string, cause?: Cause): string[] {
  // The pre-commit framework lists its hooks by name, and prints what the failed ones found.
  const listed = linesOf(output).flatMap(
    (line) => /^([^.]{1,80})\.{3}.*(Passed|Failed|Skipped)$/.exec(line.slice(0, 200))?.slice(1, 3).join(' ') ?? [],
  )
  if (listed.length)
    return listed
      .filter((hook) => /\b(?:commits?|branch)\b.* Failed$/i.test(hook))
      .map((hook) => hook.replace(/ Failed$/, ''))
  const lines = linesOf(output).filter((line) => ![FROM_GIT, FROM_A_LOOK, ONLY_REPORTS].some((form) => form.test(line)))
  if (lines.some((line) => hasTag(line, 'commit-failed', 'committed'))) return []
  const signed = lines.filter((line) => hasTag(line, 'git-hook') && !/\b(?:running|ok|passed)\b|\.\.\.$/i.test(line))
  const terse = linesOf(output).length <= TERSE_LINES && (!cause || cause.kind === 'other' || cause.kind === 'finding')
  const asking = lines.filter((line) => terse && ASKS.test(line) && (lines.length <= 3 || ABOUT_COMMITS.test(line)))
  // "Run this and stage the result:" goes on in the next line.
  const whole = (line: string) => (line.endsWith(':') ? `${line} ${lines[lines.indexOf(line) + 1] ?? ''}` : line)
  return (signed.length ? signed : asking).slice(0, MAX_DEMANDS).map((line) => oneLine(whole(line), MAX_LENGTH))
}

/** Git puts these into every repository, switched off. */
export const isSampleHook = (text: string): boolean => /An example hook script|To enable this hook/.test(text)

/** The same from the text of a hook: what it prints where it gives up. */
export function demandsInScript(text: string): string[] {
  const lines = linesOf(text)
  const givesUp = (at: number) => /\bexit 1\b/.test(`${lines[at]}\n${lines[at + 1]}`)
  return lines
    .flatMap((line, at) => (givesUp(at) && reasonOfHook(line.replace(/ 1?>&2/, ''))) || [])
    .filter(
      (said) =>
        !said.includes('$') && !ONLY_REPORTS.test(said) && (hasTag(said, 'git-hook') || ABOUT_COMMITS.test(said)),
    )
    .slice(0, MAX_DEMANDS * 2)
    .map((said) => oneLine(said, MAX_LENGTH))
}
