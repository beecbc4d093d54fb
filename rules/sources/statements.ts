import { CONDITION, PLACE } from '../wording/clauses.js'
import { type Block, blocksIn } from '../wording/markdown.js'

/** What a block of a file such as CLAUDE.md says, with the items below it and any exception that follows. */
export interface Statement extends Pick<Block, 'kind' | 'text' | 'lines'> {
  /** The headings and lead-ins that it stands under, such as "In the frontend:". */
  leads: Pick<Block, 'kind' | 'text'>[]
}

/** A heading or lead-in under which each item is a prohibition, such as "## Never" or "Do NOT:". */
const FORBIDS =
  /^(?:you (?:must|should) )?(?:never|do not|don'?t|don'?ts|must not|(?:things|what) (?:not to do|to avoid))(?: do(?: this)?)?:?$/i
const EXCEPTION = /^(except|however|unless|but|the (one|only) exception)/i
const MAX_FOLLOWING = 50

function withFollowing(blocks: Block[], at: number, text: string): Pick<Block, 'text' | 'lines'> {
  const { kind, depth, lines } = blocks[at] as Block
  const pieces = [text]
  for (const next of kind === 'item' || kind === 'text' ? blocks.slice(at + 1, at + MAX_FOLLOWING) : []) {
    const isBelow = kind === 'item' && (next.depth > depth || (next.depth === depth && next.kind !== 'item'))
    if (!isBelow && !EXCEPTION.test(next.text)) break
    pieces.push(next.text)
  }
  return { text: pieces.join('\n'), lines: [lines[0], blocks[at + pieces.length - 1]?.lines[1] ?? lines[1]] }
}

export function statementsIn(markdown: string): Statement[] {
  const blocks = blocksIn(markdown)
  let leads: Block[] = []
  return blocks.map((block, at) => {
    const { kind, depth } = block
    leads = leads.filter((lead) => (lead.kind === 'heading' ? kind !== 'heading' : lead.depth < depth))
    const isForbidden = kind === 'item' && FORBIDS.test(leads.at(-1)?.text ?? '')
    const text =
      isForbidden && !/^(never|do not|don't|no)\b/i.test(block.text)
        ? `Never ${block.text.replace(/^[A-Z](?=[a-z])/, (letter) => letter.toLowerCase())}`
        : block.text
    const statement = { kind, ...withFollowing(blocks, at, text), leads }
    if (kind === 'heading' || kind === 'item' || text.endsWith(':') || FORBIDS.test(text)) leads = [...leads, block]
    return statement
  })
}

/** The paragraphs and list items. */
export const proseIn = (markdown: string): Statement[] =>
  statementsIn(markdown).filter(({ kind, text }) => (kind === 'item' || kind === 'text') && !FORBIDS.test(text))

/** An item below "When offline:" or "## In the frontend" says less than it seems to alone. */
export const holdsAlways = ({ leads }: Statement): boolean =>
  !leads.some(({ text }) => CONDITION.test(text) || PLACE.test(text) || /^for\b/i.test(text))
