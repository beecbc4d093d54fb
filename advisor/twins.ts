import { onlyViews } from '../toolcall/shell/roles.js'
import type { Anatomy } from './anatomy.js'
import type { Match } from './bearing.js'
import { type Knowledge, type Lesson, type Probes, scopesOf } from './knowledge.js'
import { lastAt, lessonAt } from './lessons.js'
import type { FoundPart } from './parts.js'
import { stepText } from './steps.js'
import { tokensOf } from './wording.js'
import { workedAt } from './worked.js'

const MAX_WATCHED = 40
const MAX_EMBEDDED = 3
/** The share of the forbidden call's words that makes another call its twin, or at least worth embedding. */
const SAME_WORDS = 0.9
const SOME_WORDS = 0.4
/** Cosines of all-MiniLM-L6-v2; docs/accuracy.md has the pairs they were chosen on. */
const SAME_MEANING = 0.85
const SAME_MEANING_ON_NAMED_TARGET = 0.6
const FILLER = new Set('the and for not never this that from into with use run please you any all dont'.split(' '))

export function watchForTwins({ forbidden, lessons }: Knowledge, { scope, part }: Lesson): void {
  const others = (forbidden.get(scope) ?? []).filter((key) => key !== part.key && lessons.get(scope)?.has(key))
  forbidden.set(scope, [...others.slice(1 - MAX_WATCHED), part.key])
}

/** The words of a command, with each option cut to its letter so that `--host` is `-h`, and `-rf` is `-r -f`. */
function termsOf(text: string): { options: string[]; values: string[] } {
  const words = text.split(' ')
  const options = words.flatMap((word) =>
    /^--\w/.test(word) ? [word.charAt(2)] : /^-[a-z]{1,4}$/i.test(word) ? [...word.slice(1)] : [],
  )
  return { options, values: tokensOf(words.map((word) => word.replace(/^--?[\w-]+=?/, '')).join(' ')) }
}

const share = (wanted: string[], had: string[]) =>
  wanted.filter((word) => had.includes(word)).length / (wanted.length || 1)

/** True or false where the words settle it, else the cosine that it would take. */
function compare(lesson: Lesson, { step }: FoundPart): boolean | number {
  if (!step) return false
  const text = stepText(step)
  const sameHead = step.head.join(' ') === lesson.by
  if (!sameHead && onlyViews(step.command)) return false
  const rest = lesson.example.slice(lesson.by.length)
  const [old, now] = [termsOf(rest), termsOf(step.words.join(' '))]

  // What the person's words name in the call is what they object to.
  const said = tokensOf(lesson.message).filter((word) => word.length > 2 && !FILLER.has(word))
  const names = (word: string) =>
    said.some(
      (own) => own === word || (word.length > 3 && own.length > 3 && (own.startsWith(word) || word.startsWith(own))),
    )
  const named = [...new Set(tokensOf(rest))].filter(names)
  const tokens = tokensOf(text)
  const has = (word: string) =>
    tokens.includes(word) || (rest.includes(`--${word}`) && now.options.includes(word.charAt(0)))
  if (!named.every(has)) return false
  if (sameHead && named.length) return true

  const values = old.values.length ? share(old.values, now.values) : Number(sameHead)
  const options = old.options.length ? share(old.options, now.options) : 1
  if (sameHead && values >= SAME_WORDS && options === 1) return !step.words.includes('--dry-run')
  if (named.length) return values >= SOME_WORDS && SAME_MEANING_ON_NAMED_TARGET
  const otherVerb = !sameHead && lesson.by.startsWith(`${step.head[0]} `)
  return !otherVerb && values > 0.5 && SAME_MEANING
}

/** What a person forbade or flagged, where this call is the same thing in other words. */
export async function twinsOf(knowledge: Knowledge, { call, parts }: Anatomy, { embed }: Probes): Promise<Match[]> {
  const twins: Match[] = []
  const unsure: (Match & { cosine: number })[] = []
  for (const scope of scopesOf(call.project)) {
    for (const key of knowledge.forbidden.get(scope) ?? []) {
      const lesson = lessonAt(knowledge, scope, key)
      if (!lesson || knowledge.muted.has(lesson.id) || parts.some((found) => found.key === key)) continue
      const flagged = knowledge.flagged.has(lesson.id)
      if (!flagged && (lesson.retiredBy !== undefined || !lesson.forbiddenIn.length)) continue
      for (const found of parts.filter(({ type }) => type === 'step')) {
        const verdict = compare(lesson, found)
        // Similarity proposes, evidence decides: this very call has been let through since.
        if (!verdict || (!flagged && (workedAt(knowledge, call.project, found.key) ?? 0) > lastAt(lesson) - 1000))
          continue
        if (verdict === true) twins.push({ lesson, found })
        else unsure.push({ lesson, found, cosine: verdict })
      }
    }
  }
  if (twins.length || !unsure.length) return twins
  const asked = unsure.slice(-MAX_EMBEDDED)
  const vectors = await embed?.(asked.flatMap(({ lesson, found }) => [lesson.example, found.value]))
  return asked.filter(({ cosine }, index) => {
    const [a, b] = [vectors?.[2 * index], vectors?.[2 * index + 1]]
    return a && b && a.reduce((sum, value, at) => sum + value * (b[at] ?? 0), 0) >= cosine
  })
}
