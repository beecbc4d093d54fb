import picomatch from 'picomatch'
import { cached } from '../toolcall/cache.js'
import { isInside } from './places.js'

const MAX_CHOICES = 64
const MAX_NAME_LENGTH = 255
const OPTIONS = { dot: true, nonegate: true }

/** `{src,lib/a}/*` is `src/*` and `lib/a/*`. */
export function withoutBraces(glob: string): string[] {
  const globs = [glob]
  for (let index = 0; index < globs.length && globs.length < MAX_CHOICES; ) {
    const [, before, choices, after] = /^(.*?)\{([^{},]*,[^{}]*)\}(.*)$/s.exec(globs[index] ?? '') ?? []
    if (choices) globs.splice(index, 1, ...choices.split(',').map((choice) => before + choice + after))
    else index++
  }
  return globs
}

/** As one regular expression, `*a*a*a*a*a*a*b` takes minutes on a long name. Piece by piece, nothing is tried twice. */
function nameMatcher(written: string): (name: string) => boolean {
  const glob = written.replace(/[*+]\([^()]*\)/g, '*')
  if (!glob || !/[*?[(]/.test(glob)) return (name) => name === glob
  // One list of choices, as in `!(*.md|*.txt)`, with at most two stars in each.
  if (/^[^*(]*[!@?]\(([^*|()]*(\*[^*|()]*){0,2}[|)])+[^*()|]*$/.test(glob)) return picomatch(glob, OPTIONS)
  const pieces = glob.replace(/[!@?]\(.*\)/s, '*').split(/\*+/)
  const patterns = pieces.map((piece, index) => {
    const source = piece.replace(/\[[!^]?[\w.-]+\]|[^\w]/g, (sign) =>
      sign === '?' ? '.' : sign.length > 1 ? sign.replace('[!', '[^') : `\\${sign}`,
    )
    return new RegExp(`${index ? '' : '^'}${source}${index === pieces.length - 1 ? '$' : ''}`, 'gs')
  })
  return (name) => {
    let position = 0
    return patterns.every((pattern) => {
      pattern.lastIndex = position
      const found = pattern.test(name)
      position = pattern.lastIndex
      return found
    })
  }
}

type Segment = ((name: string) => boolean) | '**'

function segmentsOf(glob: string): Segment[][] {
  try {
    return withoutBraces(glob).map((each) => each.split('/').map((name) => (name === '**' ? name : nameMatcher(name))))
  } catch {
    // `[z-a]` matches nothing.
    return []
  }
}

const compiled = cached(1000, segmentsOf)

/** Whether a glob names this path, or a folder that it lies in. */
export function globCovers(glob: string, path: string): boolean {
  if (isInside(path, glob)) return true
  if (!/[*?[{]|[!@+]\(/.test(glob)) return false
  const names = path.split('/').map((name) => name.slice(0, MAX_NAME_LENGTH))
  return compiled(glob).some((segments) => {
    // How many names the segments so far can have used up, in rising order.
    let used = [0]
    for (const segment of segments) {
      const [least] = used
      if (least === undefined) return false
      used =
        segment === '**'
          ? Array.from({ length: names.length - least + 1 }, (_, more) => least + more)
          : used.filter((at) => at < names.length && segment(names[at] ?? '')).map((at) => at + 1)
    }
    return used.length > 0
  })
}
