/** Far above any real line, and below what would exhaust memory. A longer one is cut soon after this. */
export const MAX_LINE_LENGTH = 128 * 1024 * 1024

/** The lines of JSON Lines, a chunk's worth at a time. Not readline: in newer Node it also ends a line at U+2028. */
export async function* linesOf(chunks: AsyncIterable<Uint8Array>): AsyncGenerator<string[]> {
  const decoder = new TextDecoder()
  let unfinished = ''
  for await (const chunk of chunks) {
    const lines = decoder.decode(chunk, { stream: true }).split('\n')
    lines[0] = unfinished.length > MAX_LINE_LENGTH ? unfinished : unfinished + lines[0]
    unfinished = lines.pop() ?? ''
    yield lines
  }
  if (unfinished) yield [unfinished]
}
