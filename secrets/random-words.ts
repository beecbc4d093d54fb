import { longWords } from './long-words.js'
import type { Span } from './values.js'

/** In output, where a removal costs little. The shortest tokens in use have 16 random characters behind a prefix. */
export const MIN_NOISE_IN_OUTPUT = 15
/** In a command or a path, where shorter random words are mostly ids, and a removal rules out a fix. */
export const MIN_NOISE = 30

/** Each letter with those that commonly follow it: a third of all pairs, and 93% of those in code and its docs. */
const FOLLOWERS = `a:bcdgilmnprstuvy b:aeiloru c:acehiklortu d:adeilorsu e:acdefglmnpqrstvx f:aefiloru g:ehinorsu
  h:aeiot i:abcdefglmnoprstvz j:s k:eis l:adeilostuy m:abeimopu n:acdefgiknostuv o:abcdfgiklmnoprstuvw p:aeiloprstu q:u
  r:acdegiklmnorstuvy s:acehiopstuy t:acehiloprstuy u:abcefgilmnprst v:aei w:aehior x:pt y:p z:e`
const COMMON_PAIRS = new Set(
  FOLLOWERS.split(/\s+/).flatMap((row) => [...row.slice(2)].map((next) => row.charAt(0) + next)),
)

/** A word, an abbreviation or a number: `getHTTPResponse2` has four. */
const SYLLABLES = /[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+/g
const HEX = /^[\da-f]*$|[\da-f]{12,}|[\dA-F]{12,}/g
/** Enough to judge a longer run by. */
const SAMPLE_LENGTH = 200

/**
 * How many characters of a run of letters and digits are random: none if half of its neighbours belong together, as
 * they do in a name. Hashes and numbers say nothing either way.
 */
function noiseIn(run: string): number {
  const syllables = run.slice(0, SAMPLE_LENGTH).replace(HEX, '').match(SYLLABLES) ?? []
  let length = 0
  let natural = 0
  for (const syllable of syllables) {
    const letters = syllable < 'A' ? '0' : syllable.toLowerCase()
    length += letters.length
    for (let index = 1; index < letters.length; index++) {
      // `xxxxxxxx` is a mask.
      if (COMMON_PAIRS.has(letters.slice(index - 1, index + 1)) || letters[index - 1] === letters[index]) natural++
    }
  }
  return length > 2 && natural < (length - 1) / 2 ? length : 0
}

function holdsNoise(word: string, minimum: number): boolean {
  const runs = word.split(/%[\dA-F]{2}|[\W_]/)
  // `web-7d9f8b6c5d-xk2lp` is a name, however odd its parts.
  const hasLongRun = runs.some((run) => run.length >= minimum / 2 && noiseIn(run) >= minimum / 2)
  return hasLongRun && runs.reduce((sum, run) => sum + noiseIn(run), 0) >= minimum
}

/** A hash with an issuer's mark, as in `sgp_3f2a…`, unless the mark says that it is a hash or an id. */
const MARKED_HEX =
  /^(?!(?:sha|md5|git|rev|main|dev|v\d|tmp|run|job|test|pack)|(?:\w+_)?(?:id|hash|commit|cache|build|session|trace)_)(?:[A-Za-z][A-Za-z\d]{1,11}_(?:[a-z\d]{1,8}_)?|[A-Za-z]{2,4}-(?:[a-z\d]{1,4}-)?)[\dA-Fa-f]{32}[\dA-Fa-f_-]*$/
/** Hashes in base 64 or 58, ULIDs, and the ids of a model's messages and of GitHub's objects. */
const HASH_OR_ID =
  /^(?:(?:sha\d+|md5)-|(?:srv)?toolu_|(?:msg|req|resp|call|chatcmpl|session)[_-]|[A-Z]{1,6}_(?:kw|lA)[A-Z]|MD[EQUg]\w{9,45}=*$|Qm\w{44}$|baf[a-z2-7]{50,}$|(?:\w+[_-])?0[\dA-HJKMNP-TV-Z]{25}$)/
const HASH_LABEL = /(?:sha-?\d+|md5|h1|hash|digest|checksum|integrity)["']?[:=] ?["']?$/i
/** Base 64 has slashes too, but seldom a word before its first, or two words between others. */
const NAME = String.raw`(?:\.{1,2}|~|\.?(?:[A-Z]?[a-z]{2,20}[\d._-]{1,20}){0,4}[A-Z]?[a-z]{2,20}\d{0,4})`
const FOLDERS = new RegExp(`^/{0,3}${NAME}/|/${NAME}/(?:[^/]*/)?${NAME}/`)
const FILE_ENDING = /\.[a-z][a-z\d]{1,5}$/
const WINDOWS_FOLDER = /\w\\{1,2}$/

const WORD = /[\w+/.~%-]{20,}=*/g
const LOOK_BACK = 16
const MAX_PATH_LENGTH = 1000

/** Most texts have no such word, and need no closer look. */
const mayBeRandom = (word: string, minimum: number): boolean =>
  word.length >= minimum && (/[\da-f]{32}/i.test(word) || holdsNoise(word, minimum))

const isRandomWord = (word: string, minimum: number): boolean =>
  word.length >= minimum &&
  !HASH_OR_ID.test(word) &&
  !FILE_ENDING.test(word) &&
  (MARKED_HEX.test(word) || holdsNoise(word, minimum))

/** Long random words, whoever issued them. Hashes, UUIDs, ids of known form and the paths of files are spared. */
export function randomWords(text: string, minimum: number): Span[] {
  const found: Span[] = []
  const test = (word: string, start: number) => {
    if (isRandomWord(word, minimum)) found.push({ start, end: start + word.length })
  }
  if (!longWords(text).some((word) => mayBeRandom(word, minimum))) return found
  for (const { 0: written, index } of text.matchAll(WORD)) {
    const before = text.slice(Math.max(0, index - LOOK_BACK), index)
    // In `\nabc` the `n` is no part of the word.
    const start = index + Number(before.endsWith('\\') && /^[nrt]/.test(written))
    const word = text.slice(start, index + written.length - Number(written.endsWith('.')))
    if (/^\/\/\w/.test(word) && before.endsWith(':')) {
      // An address may be all it takes to get in: `https://example.com/invite/…`.
      for (const step of word.matchAll(/[^/]+/g)) test(step[0], start + step.index)
    } else if (!HASH_LABEL.test(before) && !FOLDERS.test(word.slice(0, MAX_PATH_LENGTH))) {
      if (start > index || !WINDOWS_FOLDER.test(before)) test(word, start)
    }
  }
  return found
}

/** `Utf8ToUtf16` and `git%20status` switch as often. */
const ENCODING = /(?:[Uu]tf|UTF|[Ii]nt|[Ss]ha|SHA|[Bb]ase|[Ff]loat)(?:8|16|32|64|256)|%2[0-9A-F]/

/** `kV93hdTq0sLw7`: too short to be known by its noise alone, but it switches kinds of character as no name does. */
export function looksGenerated(word: string): boolean {
  if (!/^(?=.*[a-z])(?=.*[A-Z])[\w!@#$%^&*+=~?-]{8,128}$/.test(word) || HASH_OR_ID.test(word)) return false
  if (ENCODING.test(word)) return false
  const characters = word.replace(/[\W_]/g, '')
  const runs = word.match(SYLLABLES) ?? []
  const hasMore = /\d/.test(word) || /\w[!@#$%^&*]\w/.test(word)
  return hasMore && runs.length >= 5 && characters.length <= runs.length * 2.2 && noiseIn(characters) > 0
}

const LONE_WORD = /^[ \t]{0,8}["']?([^\s"']{8,128})["']?\r?$/gm

/** Generated words that fill a line, as a password does that a script prints or a file holds. */
export function loneGeneratedWords(text: string): Span[] {
  const found: Span[] = []
  for (const { 0: line, 1: word = '', index } of text.matchAll(LONE_WORD)) {
    const start = index + line.indexOf(word)
    if (looksGenerated(word)) found.push({ start, end: start + word.length })
  }
  return found
}
