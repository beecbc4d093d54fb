import { stemmer } from 'stemmer'
import { cached } from '../toolcall/cache.js'
import type { Instruction } from '../toolcall/instruction.js'

/** The cosine of some texts with each rule, by the rule's id. Nothing while the model cannot answer at once. */
export type Compare = (texts: string[], rules: Instruction[]) => Promise<Map<string, number> | undefined>

/** How close two texts must be: by the model's cosine, or without the model by shared words. */
export interface Threshold {
  cosine: number
  /** The share of a rule's words that a text has. */
  overlap: number
}

const MAX_LENGTH = 2000
const FILLERS = new Set(
  `a an the i we you my our your it its this that these those of for to in on at by as and or but with from into is are be
  was do does don t s not no never always must should use all any every each when if before after please here can only
  make keep so have has than instead again`
    .split(/\s+/)
    .map((word) => stemmer(word)),
)

const termsOfRule = cached(1000, termsOf)

export function termsOf(text: string): Set<string> {
  const words =
    text
      .slice(0, MAX_LENGTH)
      .replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2')
      .toLowerCase()
      .match(/[\p{L}\p{N}]+/gu) ?? []
  return new Set(words.map((word) => stemmer(word)).filter((term) => !FILLERS.has(term)))
}

/** One shared word is chance, unless it is the rule's only one. */
function overlap(terms: Set<string>, rule: Instruction): number {
  const own = [...termsOfRule(rule.text)]
  const shared = own.filter((term) => terms.has(term)).length
  return shared < Math.min(2, own.length) || !shared ? 0 : shared / own.length
}

/** The rule that is closest to one of the texts, if it is close enough: by meaning, or without the model by words. */
export async function closestRule(
  texts: string[],
  rules: Instruction[],
  threshold: Threshold,
  compare?: Compare,
): Promise<Instruction | undefined> {
  if (!texts.length || !rules.length) return undefined
  const cosines = await compare?.(texts, rules)
  const terms = cosines ? [] : texts.map(termsOf)
  const scoreOf = (rule: Instruction) =>
    cosines
      ? (cosines.get(rule.id) ?? 0) / threshold.cosine
      : Math.max(...terms.map((each) => overlap(each, rule))) / threshold.overlap
  const [best] = rules.map((rule) => ({ rule, score: scoreOf(rule) })).sort((a, b) => b.score - a.score)
  return best && best.score >= 1 ? best.rule : undefined
}
