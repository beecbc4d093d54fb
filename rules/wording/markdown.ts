// Markdown as blocks of plain text, in which only backticks are kept.
import MarkdownIt, { type Token } from 'markdown-it'

/** A paragraph, a heading, a list item's text, a row of a table or one line of code. */
export interface Block {
  kind: 'text' | 'item' | 'heading' | 'verbatim'
  text: string
  /** Its first and last line, from 1. */
  lines: [number, number]
  /** How many lists it stands in. */
  depth: number
}

/** Of a longer block the markup is left as it is. No rule is this long. */
const MAX_INLINE_LENGTH = 4000
/** Comments, and lines that are only a tag such as `<important>`. */
const HIDDEN = /<!--(?:(?!<!--)[\s\S])*?-->|^<\/?[\w-]+>$/gm
/** "Never use npm⏎Never use yarn" is two sentences, where other lines only wrap. */
const NEW_ORDER = /^(Never|Always|Do not|Don['’]t|Avoid|Use|Run|Prefer)\b/

let parser: ReturnType<typeof MarkdownIt> | undefined
const markdown = () => (parser ??= MarkdownIt())

/** A glob's stars and the underscores of `__init__.py` are no emphasis. */
const isInPath = (before = '', after = ''): boolean => before.endsWith('/') || /^(\/|\.\w)/.test(after)

/** "⚠️ **Never** read [it](a.md)" is "Never read it". */
export function plainLine(source: string): string {
  const hasMarkup = /[*_[\n]/.test(source) && source.length <= MAX_INLINE_LENGTH
  const tokens = hasMarkup ? (markdown().parseInline(source, {})[0]?.children ?? []) : []
  const pieces = tokens.map(({ type, content }) => (type === 'code_inline' ? `\`${content}\`` : content))
  const opened: number[] = []
  for (const [at, { type, markup }] of tokens.entries()) {
    if (type.endsWith('break')) pieces[at] = NEW_ORDER.test(tokens[at + 1]?.content || '') ? '\n' : ' '
    else if (/^(em|strong)_open$/.test(type)) opened.push(at)
    else if (/^(em|strong)_close$/.test(type)) {
      const start = opened.pop() ?? at
      if (isInPath(pieces[start - 1], pieces[at + 1])) pieces[start] = pieces[at] = markup
    }
  }
  return (hasMarkup ? pieces.join('') : source)
    .replace(/\p{Extended_Pictographic}[\uFE0F\u200D]*|[✓✗•]|^\[[ x]\]/gu, '')
    .replace(/’/g, "'")
    .replace(/[^\S\n]+/g, ' ')
    .trim()
}

function tokensIn(source: string): Token[] {
  const tokens: Token[] = []
  markdown().block.parse(source, markdown(), {}, tokens)
  return tokens
}

const withoutHidden = (text: string): string => text.replace(HIDDEN, (hidden) => hidden.replace(/[^\n]+/g, ''))

/** The text of each list item as it is written, on one line. */
export function itemsIn(text: string): string[] {
  const tokens = tokensIn(withoutHidden(text.replace(/\r\n?/g, '\n')))
  return tokens
    .filter(({ type }, at) => type === 'inline' && tokens[at - 2]?.type === 'list_item_open')
    .map(({ content }) => content.replace(/ *\n\s*/g, ' '))
}

export function blocksIn(text: string): Block[] {
  const plain = text
    .replace(/\r\n?/g, '\n')
    .replace(/^\uFEFF/, '')
    .replace(/\p{Zs}/gu, ' ')
  const source = withoutHidden(plain).normalize()
  const [lines, tokens, blocks] = [source.split('\n'), tokensIn(source), [] as Block[]]
  let depth = 0
  for (const [at, { type, map, content, nesting }] of tokens.entries()) {
    if (type.startsWith('list_item')) depth += nesting
    const [start = 0, end = 0] = map ?? []
    const opener = tokens[at - 1]?.type
    if (type === 'inline' && (opener === 'paragraph_open' || opener === 'heading_open')) {
      const kind = opener === 'heading_open' ? 'heading' : tokens[at - 2]?.type === 'list_item_open' ? 'item' : 'text'
      blocks.push({ kind, text: plainLine(content), lines: [start + 1, end], depth })
    } else if (type === 'fence' || type === 'code_block' || type === 'tr_open') {
      for (let line = start; line < end; line++) {
        const own = lines[line]?.trim().replace(/\s+/g, ' ') ?? ''
        if (!/^(```|~~~)/.test(own)) blocks.push({ kind: 'verbatim', text: own, lines: [line + 1, line + 1], depth })
      }
    }
  }
  return blocks.filter((block) => block.text)
}

/** A line for each block. */
export const withoutMarkdown = (text: string): string =>
  /[\n*_[#>]|^\s*[-+\d]/.test(text)
    ? blocksIn(text)
        .map((block) => block.text)
        .join('\n')
    : plainLine(text)
