// Search by how a call's checks ended.
import { checkOf, checksIn, isSameTest } from '../observer/checks/index.js'
import type { Observation } from '../toolcall/observation.js'
import type { SearchFilters } from '../toolcall/search.js'
import { MAX_TERM_LENGTH, wordsOf } from './words.js'

type CheckFilter = Pick<SearchFilters, 'check' | 'failing'>

/** Terms such as `check:red`. They cannot clash with a call's own words, which never hold a colon. */
export const checkTerms = ({ check, failing }: CheckFilter): string[] =>
  [
    ...(check ? [`check:${check}`] : []),
    ...(failing ? ['', ...wordsOf(failing)].map((word) => `failing:${word}`) : []),
  ].filter((term) => term.length < MAX_TERM_LENGTH)

const failingIn = (call: Observation): string[] => checksIn(call).flatMap(({ failing }) => failing)

export const checkTermsOf = (call: Observation): string[] =>
  checkTerms({ check: checkOf(call)?.state, failing: failingIn(call).join(' ') })

/** `test_total` also names each of its cases, such as `test_total[2]`. */
const isNamed = (test: string, wanted: string): boolean =>
  [test, test.replace(/\[.*\]$/, '')].some((name) => name.length >= wanted.length && isSameTest(name, wanted))

export const hasCheck = (call: Observation, { check, failing }: CheckFilter): boolean =>
  (!check || checkOf(call)?.state === check) && (!failing || failingIn(call).some((name) => isNamed(name, failing)))
