import { type Block, blocksIn } from '../wording/markdown.js'

/** What a block of a file such as CLAUDE.md says, with the items below it and any exception that follows. */
export interface Statement extends Pick<Block, 'kind' | 'text' | 'lines'> {
  /** The headings and lead-ins that it stands under, such as "In the frontend:". */
  leads: Pick<Block, 'kind' | 'text'>[]
}

/** A heading or lead-in under which each item is a prohibition, such as "## Never" or "Do NOT:". */
export const FORBIDS =
  /^(?:you (?:must|should) )?(?:never|do not|don'?t|don'?ts|must not|(?:things|what) (?:not to do|to avoid))(?: do(?: this)?)?:?$/i
const EXCEPTION = /^(except|however|unless|but|the (one|only) exception)/i
const MAX_FOLLOWING = 50

function withFollowing(blocks: Block[], at: number, text: string): string {
  const { kind, depth } = blocks[at] as Block
  const pieces = [text]
  for (const next of kind === 'item' || kind === 'text' ? blocks.slice(at + 1, at + MAX_FOLLOWING) : []) {
    const isBelow = kind === 'item' && (next.depth > depth || (next.depth === depth && next.kind !== 'item'))
    if (!isBelow && !EXCEPTION.test(next.text)) break
    pieces.push(next.text)
  }
  return pieces.join('\n')
}

export function statementsIn(markdown: string): Statement[] {
  const blocks = blocksIn(markdown)
  let leads: Block[] = []
  return blocks.map((block, at) => {
    const { kind, depth, lines } = block
    leads = leads.filter((lead) => (lead.kind === 'heading' ? kind !== 'heading' : lead.depth < depth))
    const isForbidden = kind === 'item' && FORBIDS.test(leads.at(-1)?.text ?? '')
    const text =
      isForbidden && !/^(never|do not|don't|no)\b/i.test(block.text)
        ? `Never ${block.text.replace(/^[A-Z](?=[a-z])/, (letter) => letter.toLowerCase())}`
        : block.text
    const statement = { kind, text: withFollowing(blocks, at, text), lines, leads }
    if (kind === 'heading' || kind === 'item' || text.endsWith(':') || FORBIDS.test(text)) leads = [...leads, block]
    return statement
  })
}

/** The paragraphs and list items. */
export const proseIn = (markdown: string): Statement[] =>
  statementsIn(markdown).filter(({ kind, text }) => (kind === 'item' || kind === 'text') && !FORBIDS.test(text))
