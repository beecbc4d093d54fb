// "When you touch the schema, …" has no check, but its moment can be told from a file's name.
import { cached } from '../toolcall/cache.js'
import type { Instruction } from '../toolcall/instruction.js'
import { termsOf } from './similarity.js'

const OCCASION =
  /\b(?:when(?:ever)?|if|before|after|(?:every|each|any) time) (?:you |we )?(?:touch|edit|chang|modif|updat|add|writ|creat|work\w* (?:on|in|with))\w* (.{1,80}?)(?:[,:;]|\.?$|\. | (?:always|never|also|you|make sure|run|use|update)\b)/i
const VAGUE = /\b(new|files?|code|folder|directory|anything|something|under|inside)\b/gi

const subjectOf = cached(1000, (text) => [...termsOf(OCCASION.exec(text)?.[1]?.replace(VAGUE, '') ?? '')])

/** The rules that speak of work on such a file. `path` is from the top of the project. */
export function rulesAbout(path: string, rules: Instruction[]): Instruction[] {
  const named = rules.filter(({ text }) => subjectOf(text).length)
  const terms = named.length ? termsOf(path) : undefined
  return named.filter(({ text }) => {
    const subject = subjectOf(text)
    return (
      2 * subject.filter((term) => terms?.has(term)).length > subject.length - Number(terms?.has(subject.at(-1) ?? ''))
    )
  })
}
