import type { Check } from '../checks/check.js'
import { itemsOf } from './clauses.js'
import { unquoted } from './names.js'

const MOMENTS: [RegExp, string][] = [
  [
    /^(?:(?:you|each|every|any|a|making a) )?(?:git )?commit(?:s|ting)?(?: (?:code|changes|anything))?$/i,
    'git commit *',
  ],
  [/^(?:(?:you|each|every|any|a) )?(?:git )?push(?:es|ing)?(?: (?:code|changes|anything))?$/i, 'git push *'],
  [
    /^(?:you )?(?:(?:creat|open|submitt?|mak|rais)(?:e|ing)? )?(?:an? |the |any |each |every )?(?:PR|pull request)s?$/i,
    'gh pr create *',
  ],
]
const STEP_FIRST = /^(?:(?:always|you must|must|make sure to|remember to) )*run (?<steps>.+?) before (?<moments>.+)$/i
const MOMENT_FIRST = /^before (?<moments>.+?),? (?:(?:always|you must) )*run (?<steps>.+)$/i
const NEVER_WITHOUT = /^(?:never|do not|don't) (?<moments>.+?) without (?:first )?running (?<steps>.+?)(?: first)?$/i

/** "Run `bun verify` before creating a PR". Only commands in backticks count, as "run the tests" names none. */
export function stepChecks(clause: string): Check[] {
  const { steps, moments } =
    [STEP_FIRST, MOMENT_FIRST, NEVER_WITHOUT].map((form) => form.exec(clause)?.groups).find(Boolean) ?? {}
  if (!steps || !moments || !itemsOf(steps).every((step) => /^`[^`|;<>]+`$/.test(step)) || /` or `/.test(steps))
    return []
  const required = itemsOf(steps).flatMap((step) => unquoted(step).split(/\s*&&\s*/))
  const befores = itemsOf(moments).map((moment) => MOMENTS.find(([words]) => words.test(moment))?.[1])
  return befores.every((before) => before !== undefined)
    ? befores.map((before) => ({ kind: 'step', before, required, files: [] }))
    : []
}
