/** No token is shorter. */
const MIN_LENGTH = 15
const IN_WORD = Uint8Array.from({ length: 128 }, (_, code) => Number(/[\w+/=.~%-]/.test(String.fromCharCode(code))))

/** The words that are long enough to be tokens. It skips ahead, and so reads only a fraction of the characters. */
export function longWords(text: string): string[] {
  const inWord = (index: number) => {
    const code = text.charCodeAt(index)
    return code < IN_WORD.length && IN_WORD[code] === 1
  }
  const words: string[] = []
  for (let start = 0; start + MIN_LENGTH <= text.length; ) {
    let index = start + MIN_LENGTH - 1
    while (index >= start && inWord(index)) index--
    if (index < start) {
      for (index = start + MIN_LENGTH; index < text.length && inWord(index); ) index++
      words.push(text.slice(start, index))
    }
    start = index + 1
  }
  return words
}
