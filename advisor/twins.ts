import { onlyViews } from '../toolcall/shell/roles.js'
import type { Anatomy } from './anatomy.js'
import type { Match } from './bearing.js'
import { type Knowledge, type Lesson, type Probes, scopesOf } from './knowledge.js'
import { isMuted, lastAt, lessonAt } from './lessons.js'
import type { FoundPart } from './parts.js'
import { rulesOutProgram, tokensOf } from './wording.js'
import { workedAt } from './worked.js'

const MAX_WATCHED = 40
const MAX_EMBEDDED = 3
/** The share of the forbidden call's words that makes another call its twin, or at least worth embedding. */
const SAME_WORDS = 0.9
const SOME_WORDS = 0.5
/** A cosine of all-MiniLM-L6-v2. tests/advisor/twins.test.ts has the pairs on either side of it. */
const SAME_MEANING = 0.8
const FILLER = new Set('the and for not never this that from into with use run please you any all don'.split(' '))
const ONLY_READS = /^(?:select|show|explain|describe)$/
const LIVE_TARGET = /\b(?:prod|production|live|main|master)\b/i
const THIS_MACHINE = /localhost|127\.0\.0\.1/

export function watchForTwins({ forbidden, lessons }: Knowledge, { scope, part }: Lesson): void {
  const others = (forbidden.get(scope) ?? []).filter((key) => key !== part.key && lessons.get(scope)?.has(key))
  forbidden.set(scope, [...others.slice(1 - MAX_WATCHED), part.key])
}

/** The words of a command, with each option cut to its letter so that `--host` is `-h`, and `-rf` is `-r -f`. */
function termsOf(text: string): { options: string[]; values: string[] } {
  const words = text.split(' ')
  const letters = (word: string) =>
    /^-[a-z]{1,4}$/i.test(word) ? [...word.slice(1)] : (/^--?(\w)/.exec(word)?.slice(1) ?? [])
  return {
    options: words.flatMap(letters),
    values: tokensOf(words.map((word) => word.replace(/^--?[\w-]+=?/, '')).join(' ')),
  }
}

const share = (wanted: string[], had: string[]) =>
  wanted.length ? wanted.filter((word) => had.includes(word)).length / wanted.length : 1

const sameStem = (a: string, b: string) =>
  a === b || (a.length > 3 && b.length > 3 && (a.startsWith(b) || b.startsWith(a)))

/** Whether a step, or a call of another tool, is a forbidden one in other words; `unsure` where words do not settle it. */
function compare({ by, example, message }: Lesson, { step, value }: FoundPart, tool: string): boolean | 'unsure' {
  const head = step?.head.join(' ') ?? tool
  const sameHead = head === by
  if (!sameHead && (!step || onlyViews(step.command))) return false
  const [oldText, newText] = [example.slice(by.length), value.slice(head.length)]
  const [old, now] = [termsOf(oldText), termsOf(newText)]
  if (/--dry-run/.test(newText) || (THIS_MACHINE.test(newText) && !THIS_MACHINE.test(oldText))) return false

  // What the person's words name in the call is what they object to, and what else they name is what they want instead.
  const said = tokensOf(message).filter((word) => word.length > 2 && !FILLER.has(word))
  const named = tokensOf(oldText).filter((word) => said.some((own) => sameStem(own, word)))
  const tokens = tokensOf(value)
  const has = (word: string) =>
    tokens.includes(word) || (oldText.includes(`--${word}`) && now.options.includes(word.charAt(0)))
  // Who objects to an option does so whatever it is aimed at.
  const ofOption = named.some((word) => oldText.includes(`--${word}`)) && !LIVE_TARGET.test(message)
  const live = !ofOption && LIVE_TARGET.test(oldText) && !LIVE_TARGET.test(newText)
  if (live || !named.every(has)) return false
  if (sameHead && (named.length || rulesOutProgram(message, step?.command.program))) return true
  const [program = '', oldProgram] = [head, by].map((name) => name.split(' ', 1)[0])
  // `npm i` is `npm install`, but no other subcommand is. Another program is a twin only on a target that they named.
  const sameVerb = sameHead || (by.startsWith(head) && !by.includes(' ', head.length))
  if (program === oldProgram ? !sameVerb : !named.length || said.includes(program)) return false

  const values = share(old.values, now.values)
  if (share(old.options, now.options) < 1 && program === oldProgram) return false
  if (program === oldProgram && values >= SAME_WORDS) return true
  const reads = now.values.some((word) => ONLY_READS.test(word) && !old.values.includes(word))
  return values > SOME_WORDS && !reads && 'unsure'
}

type Candidate = Match & { sure: boolean }

/** The forbidden or flagged calls that this one resembles, as far as words tell. */
export function candidateTwins(knowledge: Knowledge, { call, parts, steps, whole }: Anatomy): Candidate[] {
  const candidates: Candidate[] = []
  for (const scope of scopesOf(call.project)) {
    for (const key of knowledge.forbidden.get(scope) ?? []) {
      const lesson = lessonAt(knowledge, scope, key)
      if (!lesson || isMuted(knowledge, lesson) || parts.some((found) => found.key === key)) continue
      const flagged = knowledge.flagged.has(lesson.id)
      if (!flagged && (lesson.retiredBy !== undefined || !lesson.forbiddenIn.length)) continue
      for (const found of steps.length ? parts.filter(({ type }) => type === 'step') : [whole]) {
        const verdict = compare(lesson, found, call.tool)
        // Similarity proposes, evidence decides: this very call has been let through since.
        const cleared =
          verdict && !flagged && (workedAt(knowledge, call.project, found.key) ?? 0) > lastAt(lesson) - 1000
        if (verdict && !cleared) candidates.push({ lesson, found, sure: verdict === true })
      }
    }
  }
  return candidates
}

/** What a person forbade or flagged, where this call is the same thing in other words. */
export async function twinsOf(knowledge: Knowledge, anatomy: Anatomy, { embed }: Probes): Promise<Match[]> {
  const candidates = candidateTwins(knowledge, anatomy)
  const sure = candidates.filter((candidate) => candidate.sure)
  if (sure.length || !candidates.length) return sure
  const asked = candidates.slice(-MAX_EMBEDDED)
  const vectors = await embed?.(asked.flatMap(({ lesson, found }) => [lesson.example, found.value]))
  return asked.filter((_, index) => {
    const [a, b] = [vectors?.[2 * index], vectors?.[2 * index + 1]]
    const cosine = a && b ? a.reduce((sum, value, at) => sum + value * (b[at] ?? 0), 0) : 0
    return cosine >= SAME_MEANING
  })
}
