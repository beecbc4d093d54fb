import { MAX_INSTRUCTION_LENGTH } from '../../toolcall/instruction.js'
import { withoutMarkdown } from './markdown.js'

/** Words after which a rule holds only sometimes, which no check can judge. */
export const CONDITION =
  /\b(unless|except|without|before|after|when|whenever|while|if|until|outside|inside|during|other than|only for)\b/i

/** "In the frontend" and "on CI" limit a rule to a place that no check knows. */
export const PLACE = /^(in|within|under|on) (?!(general|short|this|our|all|any|every|no)\b)/i

export const NEGATION =
  "never|do not|don't|dont|must not|mustn't|must never|should not|shouldn't|should never|may not|cannot|can't|try not to|not allowed to|under no circumstances(?: should you)?|refrain from|avoid|stop|no more|no|not|ask(?: me)?(?: first)? before"

/** Words that say how firmly or how long a rule holds, and not what it is about. */
const FILLER =
  /\b(please|ever|directly|manually|by hand|again|at all|anymore|here|yourself|on your own|automatically|locally|strictly|completely|absolutely|from now on|going forward|in (the )?future|under any circumstances|for any reason|(in|for|on) (this|the|our) (project|repo|repository|codebase)|for (now|the moment|a while|today|this \w+)|right now|today|tonight|temporarily|this (session|time)|(if|where|when) possible|(for|to manage|to install) (package management|packages?|dependencies|installs)|as (the|our|your) package manager)\b/gi

/** "Without asking" leaves a rule checkable: the gate asks. */
export const ASKING_FIRST =
  /\b(?:without (?:first )?(?:asking|checking with|being (?:explicitly )?(?:asked|told)|(?:(?:my|the user's|user|explicit|prior) )*(?:permission|approval|consent|confirm\w*))|unless you (?:first )?(?:ask|confirm|check with)\w*|unless (?:(?:explicitly|specifically|I|the user) )*(?:asks?|asked|requests?|requested|instructed|told))\b(?: (?:me|the user|you|first|to|do so|it|for|by|explicitly)\b)*/gi

/** A reason limits nothing, unless it goes on to an exception. */
const BECAUSE = /,? (?:because|since|as (?:it|they)) (?![^.!?\n]*\b(?:but|unless|except)\b)[^.!?;\n]*/gi

const CLAUSE_END = new RegExp(
  `(?:(?<! )\\.+|[!?;:]+)(?:\\s+|$)|\\n|\\s[-–—]+\\s|[—()]|(?:,\\s*|\\s(?:and|but|so)\\s+)(?:(?:and|but|so)\\s+)?(?=(?:${NEGATION}|always|only|use|run|prefer|it|it's|they|we|I|I'll)\\s)`,
  'i',
)

/** Runs `change` on all but what stands in backticks, and gives the pieces that it returns. */
export function outsideCode(text: string, change: (prose: string) => string[]): string[] {
  const spans: string[] = []
  const masked = text.replace(/`[^`]*`/g, (span) => `\`${spans.push(span) - 1}\``)
  return change(masked).map((piece) => piece.replace(/`(\d+)`/g, (_, index) => spans[Number(index)] ?? ''))
}

/** A line that ends in a colon leads into the next. */
export const sentencesIn = (text: string): string[] =>
  outsideCode(withoutMarkdown(text.slice(0, MAX_INSTRUCTION_LENGTH)), (prose) =>
    prose.split(/(?<=[^ ]\.|[!?;])\s+|(?<!:)\n/),
  )

/** "Never use npm here, use pnpm" has the clauses "Never use npm" and "use pnpm". */
export const clausesOf = (text: string): string[] =>
  outsideCode(withoutMarkdown(text.slice(0, MAX_INSTRUCTION_LENGTH).replace(/’/g, "'")), (prose) =>
    prose
      .replace(new RegExp(`,? ?${ASKING_FIRST.source}`, 'gi'), '')
      .replace(BECAUSE, '')
      .replace(/^(never|do not|don't|avoid):/gim, '$1')
      .replace(/^(off[- ]limits|forbidden|banned|read-only): (.+?)\.?$/gim, '$2 is $1')
      .split(CLAUSE_END)
      .map((clause) =>
        clause
          .replace(FILLER, ' ')
          .replace(/\s+/g, ' ')
          .replace(/^[\s,]+|[\s,]+$/g, ''),
      ),
  ).filter(Boolean)

/** "a, b or c". */
export const itemsOf = (text: string): string[] =>
  outsideCode(text, (prose) => prose.split(/\s*,\s*(?:or |and |nor )?|\s+(?:or|and|nor)\s+|(?<=`) ?\/ ?(?=`)/i))
