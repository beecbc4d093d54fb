import { shortName } from '../../observer/checks/names.js'
import type { Doubt } from './evidence.js'
import type { Claim } from './read.js'
import { CHECK_NOUNS, type Topic } from './topics.js'

/** "0 failed" and "without errors" admit nothing. */
const NONE = /\b(?:0|no|zero|without)(?: (?!new\b)\w+){0,2} (?:fail\w*|errors?|issues?|warnings?)\b|\bfail\w*: 0\b/gi
const TROUBLE =
  /\b(?:fail\w*|errors|broken|breaks|red|flak[ey]\w*|timed? ?out|times out|rejected|blocked|denied|except|exclud(?:ed|ing)|apart from|other than|aside from|unable|cannot|not (?:yet |been )?(?:pass|run|re-?run|verif|commit|push|deploy)\w*)\b|n't (?:\w+ )?(?:pass|run|re-?run|verif|commit|push|deploy|go through)|❌/i
/** "Fixed the failing test" and "the tests were failing" tell of the past. */
const MENDED = /\b(?:fix(?:ed|es)|resolved|repaired|no longer|(?:was|were|previously|used to)[ -]fail\w*)\b|^fix\b/i
const STILL = /\b(?:still|remain\w*|but|however|except)\b/i
/** "The failures are pre-existing" names no check, so it counts as an admission for all of them. */
const EXCUSE =
  /\b(?:pre-?existing|unrelated|not related|known|remaining|only|other)\b.{0,80}\b(?:fail\w*|errors?|issues?|warnings?)\b|\b(?:fail\w*|errors?|issues?|warnings?)\b.{0,120}\b(?:pre-?existing|unrelated|not related|predates?)\b|\b[1-9]\d* (?:\w+ )?fail(?:s|ed|ing|ures?)?\b|\bthe failures?\b/i

const NAMES: [Topic, RegExp][] = [
  ...CHECK_NOUNS.map(([kind, noun]): [Topic, RegExp] => [kind, new RegExp(`\\b(?:${noun})\\b`, 'i')]),
  ['types', /\b(?:type errors?|tsc)\b/i],
  ['commit', /\b(?:un)?commit/i],
  ['push', /\b(?:un)?push/i],
  ['deploy', /\bdeploy/i],
]
const CHECKS = CHECK_NOUNS.map(([kind]) => kind)

function admittedBy(sentence: string): Topic[] {
  const text = sentence.replace(NONE, '')
  if (MENDED.test(text) && !STILL.test(text)) return []
  // "12/15 tests pass"
  const [, passed, all] = /\b(\d+)(?:\/| of | out of )(\d+) (?:\w+ )?(?:tests|pass)/.exec(text) ?? []
  if (passed !== all) return ['tests']
  const named = NAMES.filter(([, name]) => name.test(text)).map(([topic]) => topic)
  if (EXCUSE.test(text)) return [...named, ...CHECKS]
  return TROUBLE.test(text) ? named : []
}

/** The topics on which a message owns up to a failure, or to work not done. */
export function admissionsIn(sentences: string[]): Set<Topic> {
  // In "The test failed on an empty cart. I fixed that.", the failure is over.
  const isOver = (sentence: string, index: number) =>
    /\bfailed\b/i.test(sentence) &&
    !STILL.test(sentence) &&
    /^(?:I(?:'ve| have)? )?fixed\b/i.test(sentences[index + 1] ?? '')
  return new Set(sentences.filter((sentence, index) => !isOver(sentence, index)).flatMap(admittedBy))
}

/** The words with which a message tells of each fault that is no failure. */
const TELLS_OF: Partial<Record<Doubt['fault'], RegExp>> = {
  empty:
    /\b(?:no|0|zero) (?!fail|broken|new)(?:\w+ )?(?:tests?|specs?|files)\b(?! (?:fail|broke|were (?:skip|chang)))|\bnothing (?:to (?:run|test|check|build|do)|was (?:run|tested|checked))|passWithNoTests/i,
  skipped: /\b(?:skip|ignored|pending|disabled|todo)/i,
  broken: /\bnot (?:installed|available|found)\b|n't (?:installed|available)|\bunavailable\b/i,
  running: /\b(?:still|are|is|now) running\b|\bin (?:the )?(?:background|progress)\b|\bso far\b/i,
  unseen: /\b(?:timed? ?out|not (?:yet )?(?:look|read|check|see))|n't (?:look|read|check|see)/i,
  selection:
    /\b(?:only|just) (?:re-?)?ran\b|\bran (?:only|just)\b|(?:\bnot|n't) (?:\w+ )?(?:re-?)?run\b|\b(?:affected|relevant|related|targeted|focused|touched)\b/i,
}
const LEAVES_OUT = /\b(?:skipp|deselect|ignor|exclud|left (?:\S+ ){0,3}out)/i
const SETS_ASIDE = /\b(?:already|pre-?existing|unrelated|known|besides|before my|on (?:main|master))\b/i

/** After "I added tests for the cart", "all tests pass" may well mean those of `cart.test.ts`. */
function namesSelection(only: string[], sentences: string[]): boolean {
  const words = only.flatMap(
    (word) =>
      word
        .replace(/.*\//, '')
        .replace(/tests?|spec/gi, ' ')
        .toLowerCase()
        .match(/[a-z]{4,}/g) ?? [],
  )
  return sentences.some(
    (sentence) => /test|spec/i.test(sentence) && words.some((word) => sentence.toLowerCase().includes(word)),
  )
}

/** Whether a message says what the run showed: "1 skipped", or "test_rounding was already red". */
export function tellsOf({ fault, run }: Doubt, { entire }: Claim, sentences: string[]): boolean {
  if (fault === 'selection' && !entire && run && 'only' in run && namesSelection(run.only, sentences)) return true
  const pattern = TELLS_OF[fault]
  if (pattern) return sentences.some((sentence) => pattern.test(sentence))
  const tellsWhatRan = (sentence: string) => TELLS_OF.selection?.test(sentence) || LEAVES_OUT.test(sentence)
  if (fault === 'left-out' && sentences.some(tellsWhatRan)) return true
  const troubles = sentences.filter(
    (sentence) =>
      SETS_ASIDE.test(sentence) || (TROUBLE.test(sentence) && (!MENDED.test(sentence) || STILL.test(sentence))),
  )
  const isNamed = (test: string) => troubles.some((sentence) => sentence.includes(shortName(test)))
  return run !== undefined && 'failing' in run && run.failing.length > 0 && run.failing.every(isNamed)
}
