/** Far above any real line, and below what would exhaust memory. A longer one is cut soon after this. */
export const MAX_LINE_LENGTH = 128 * 1024 * 1024

const NEWLINE = 10

/** The lines of JSON Lines, a chunk's worth at a time. Not readline: in newer Node it also ends a line at U+2028. */
export async function* byteLinesOf(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer[]> {
  let unfinished: Buffer[] = []
  let length = 0
  for await (const chunk of chunks) {
    const lines: Buffer[] = []
    let start = 0
    for (let end = chunk.indexOf(NEWLINE); end >= 0; end = chunk.indexOf(NEWLINE, start)) {
      const rest = chunk.subarray(start, end)
      lines.push(length ? Buffer.concat([...unfinished, rest]) : rest)
      ;[unfinished, length, start] = [[], 0, end + 1]
    }
    if (length <= MAX_LINE_LENGTH) unfinished.push(chunk.subarray(start))
    length += chunk.length - start
    yield lines
  }
  if (length) yield [Buffer.concat(unfinished)]
}

/** The same as text. A byte that is not UTF-8 reads as U+FFFD. */
export async function* linesOf(chunks: AsyncIterable<Buffer>): AsyncGenerator<string[]> {
  const decoder = new TextDecoder()
  for await (const lines of byteLinesOf(chunks)) yield lines.map((line) => decoder.decode(line))
}
