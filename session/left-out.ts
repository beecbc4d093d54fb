// Whether a narrowed run is known not to have run a test that failed before.
import { shortName } from '../observer/checks/names.js'
import type { CheckRun } from './state.js'

const EXCLUSION = /(?:--deselect|--ignore|-?-skip|--exclude|--testPathIgnorePatterns|\bnot)[= ]+['"]?([^\s'"]{4,})/g
const FILE = /^\S+?\.[a-z]{1,4}(?=::| |$)/

/** `--deselect a.py::test_a`, `--ignore a.py`, `-k 'not test_a'` */
export const excludesFailure = ({ command }: CheckRun, { failing }: CheckRun): boolean =>
  [...command.matchAll(EXCLUSION)].some(([, word = '']) =>
    failing.some((name) => name.startsWith(word) || shortName(name).includes(word)),
  )

export const picksByName = ({ only, command }: CheckRun): boolean =>
  only.some((word) => word.includes('::')) || / -(?:[ktgRe]|-?run|-grep|-testNamePattern|Dtest)[ =]/.test(command)

/** `-run TestB` or `b.py`, after a failure of `TestA` or in `a.py`. A pattern or a folder may take in anything. */
export function picksOthers(run: CheckRun, { failing }: CheckRun): boolean {
  const words = run.only.map((word) => word.replace(/^\^|\$$|.*\//g, '').toLowerCase())
  if (!words.length || words.some((word) => !/^\w[\w.:-]*$/.test(word))) return false
  const areFiles = words.every((word) => FILE.test(word)) && failing.every((name) => FILE.test(name))
  const isPicked = (name: string) => words.some((word) => name.includes(word) || word.includes(shortName(name)))
  return (areFiles || picksByName(run)) && !failing.some((name) => isPicked(name.toLowerCase()))
}
