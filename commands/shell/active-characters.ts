const TOKENS = /\\.|<<|\$\(|['"`\n]|(?<!\S)#|(?<=\/)\(\.{0,3}[\w-]{1,60}\)(?![^\s/;])/gs
/** A pair of backticks that is there to be run. */
const GIVES_A_VALUE =
  /^`(?:(?:date|pwd|whoami|hostname|uname|nproc|mktemp|id)(?: [-+'][^`]*)?|(?:cat|which|dirname|basename|realpath|pgrep|git (?:rev-parse|describe|merge-base)) [^`]+)`/

/**
 * Where a line, up to its first heredoc, has characters that were meant as text and that the shell will act on:
 * backticks between double quotes, and the parentheses of `app/(shop)/page.tsx` outside any quotes.
 */
export function activeCharacters(source: string): { backticks: number[]; parentheses: number[] } {
  const [backticks, parentheses]: [number[], number[]] = [[], []]
  let [quote, runsUntil] = ['', 0]
  for (const { 0: token, index } of /`|\/\(/.test(source) ? source.matchAll(TOKENS) : []) {
    if (index < runsUntil) continue
    if (quote === "'") quote = token.endsWith("'") ? '' : quote
    else if (quote === '#') quote = token === '\n' ? '' : quote
    // Quotes start afresh inside `"$(…)"`.
    else if (token === '<<' || (quote && token === '$(')) break
    else if (token === '"') quote = quote ? '' : token
    else if (!quote && (token === "'" || token === '#')) quote = token
    else if (quote && token === '`') {
      const [run] = (backticks.length % 2 === 0 && GIVES_A_VALUE.exec(source.slice(index, index + 200))) || []
      if (run) runsUntil = index + run.length
      else backticks.push(index)
    } else if (!quote && token.startsWith('(')) parentheses.push(index, index + token.length - 1)
  }
  return { backticks, parentheses }
}
