import { type CheckKind, checksRunBy } from '../../commands/checks.js'
import { parseShell } from '../../commands/shell/parse.js'
import { CHECK_NOUNS, isCheck, type Topic } from './topics.js'

export interface Claim {
  topic: Topic
  sentence: string
  /** The words that narrow it: `cart` in "the cart tests pass". */
  scope: string[]
  /** "All tests pass", but not "tests pass" or "all 16 tests pass", which may mean the file that just ran. */
  whole: boolean
  /** "The full suite" and "every package" cannot mean the files that just ran. */
  entire?: boolean
  /** 16 in "all 16 tests pass". */
  count?: number
  /** The agent says that it did this itself: "I pushed it", and not "it is pushed". */
  own?: boolean
  /** "I ran the tests" says nothing of how they ended. */
  onlyRan?: boolean
  /** For `run`: the program that it names, if any. */
  program?: string
}
type Subject = Omit<Claim, 'sentence'>

/** After one of these, "tests pass" is a plan, a wish, a denial or someone else's word. */
const HEDGE =
  /\b(?:if|how|once|when(?:ever)?|until|unless|whether|before|should|will|would|could|might|may|must|needs?|let|make[sn]?|making|get|keep|so that|ensur(?:e|es|ing)|verify|confirm|check that|expect\w*|hop\w+|assum\w+|not|never|cannot|previously|earlier|said|says?|claim\w*|report(?:s|ed)|after you)\b|^(?:the )?(?:to-?do|goals?|next(?: steps?)?|(?:\w+ )?criteria|definition of done):|n't|'ll/i
/** The end of a clause. In "I could not lint; tests pass", the hedge covers only the first clause. */
const CLAUSE_END = /[;—–]| - |, (?:but|so|and now) /

const GOOD =
  /\b(?:pass(?:es|ed|ing)?|green|clean(?:ly)?|succeed(?:s|ed)?|successful(?:ly)?|ok)\b(?![-/=]| (?:`|(?:an?|the|it|them|this|that|up|through|to|into|before|earlier|as(?! expected))\b))|[✅✓✔]|\b(?:(?:with no|without(?: any)?|(?:reports?|reported|finds|found|shows) no) (?:errors|failures|problems|issues)|finds nothing|checks? out|works|happy)(?= ?(?:[.,;!]|$|now|again|and\b))/giu
/** What may stand between a subject and "pass": "tests (42) are now all", "Tests: 12/12". */
const LINK =
  /^(?:are|is|were|was|ha(?:s|ve)|all|now|still|both|also|do|does|again|they|it|remains?|stays?|runs?|ran|comes?|back|continues?|to|completed?|finishe[sd]|fully|[\d/,]+|\(.*\)|[:|→=-]+|)$/i
const NO_SCOPE =
  /^(?:all|every|the|my|our|and|of|i|we|ran|re-?ran|run|now|that|verified|confirmed|done|full|whole|entire|existing|unit|project|app|code|everything|with|both|total|[\d/,+]+|[^\p{L}\d]*)$/iu

/** Claims that name no subject before their verb. */
const SET_PHRASES: [CheckKind, RegExp][] = [
  ['types', /\b(?:no|zero|0) (?:type|typescript|ts|tsc) errors\b/i],
  ['lint', /\b(?:no|zero|0) lint(?:er|ing)? (?:errors|issues|warnings)\b/i],
  [
    'tests',
    /\b(?:no|zero|0) (?:test failures|failing tests|tests (?:fail|are failing)|failures in the (?:tests|(?:test )?suite))\b/i,
  ],
  [
    'tests',
    /\b(?:it|change|fix|code|everything) (?:now )?passes (?:all|the)(?: the| full| whole| existing)? (?:tests|(?:test )?suite)\b/i,
  ],
  ['types', /\b(?:typescript|types) compiles?\b|\b(?:it|code|everything) type-?checks\b/i],
  [
    'build',
    /^clean build\b|\b(?:it|all|code|everything|project|app) (?:now |still )?(?:compiles|builds)\b(?! (?:an?|the|on)\b)|\b(?:re)?built(?: the (?:project|app))? successfully\b/i,
  ],
  ['mixed', /^(?:all|everything)(?: is|'s)? (?:green|passe[sd]|passing)\b/i],
]

const DONE = String.raw`(?:^|[,:] |\b(?:I|we)(?:'ve| have)? |\b(?:is|are|been|all|everything|changes|and|then|successfully) )(?:(?:now|also|just|all) )?`
const SHIPPED: [Topic, RegExp][] = [
  [
    'commit',
    new RegExp(
      String.raw`${DONE}committed\b(?! by\b)|\bcommit (?:succeeded|created|(?:was |is )?successful)|\b(?:created|I made) (?:a |the )?commit\b(?! (?:message|hook))`,
      'i',
    ),
  ],
  [
    'push',
    new RegExp(
      String.raw`${DONE}pushed\b(?! (?:by|back|down|onto|into)\b)|\bpush (?:succeeded|(?:was |is )?successful)`,
      'i',
    ),
  ],
  [
    'deploy',
    new RegExp(
      String.raw`${DONE}(?:re)?deployed\b(?! (?:by|via|through|with|using|as|automatically|separately|from|code|version)\b)|\bdeploy(?:ment)? (?:succeeded|(?:was |is )?(?:successful|complete))`,
      'i',
    ),
  ],
]

/** "Events are pushed to the queue", "I pushed the check into the model", "I committed to this design". */
const OTHER_SENSE =
  /\b(?:is|are) (?:\w+ )?(?:committed|pushed)\b|\bpushed (?:\S+ ){1,4}(?:into|onto|up to|down)\b|\bcommitted to\b/i
const OF_GIT =
  /\b(?:changes?|fix(?:es)?|work|branch|commits?|everything|all|origin|main|master|remote|upstream|repo\w*|PR|git\w*|it is|[\da-f]{7,})\b|\bto `/i

const FIRST_PERSON =
  /^(?:I|we)\b|\b(?:I|we)(?:'ve| have)? (?:\w+ )?\w+(?:ed|an|un)\b|^(?:successfully )?(?:committed|pushed|deployed|(?:re-?)?ran)\b/i
/** "I ran `make seed`", "Re-ran the full test suite", but not "I ran into" or "I have to run". */
const RAN =
  /(?:^|\b(?:I|we) (?:(?:also|just|then) )?|\band )(?:(?:re-?)?ran|executed) (`[^`]+`|(?!into|out)[\w -]+)|\b(?:I|we)(?:'ve| have) (?:(?:also|just|now) )?(?:re-?)?run (`[^`]+`|(?!into|out)[\w -]+)/gi
const ENTIRE =
  /\b(?:full|whole|entire|complete)(?: \w+)? (?:suite|repo\w*|project|codebase|workspace|monorepo)|\b(?:every|all(?: the| \d+)?) (?:package|module|crate|workspace|suite)|\bacross the (?:repo|project|codebase|board)/i

const NOUNS = CHECK_NOUNS.map(([kind, noun]) => [kind, new RegExp(`(?:^| )(?:${noun})$`, 'i')] as const)

const isHedged = (before: string): boolean => HEDGE.test(before.split(CLAUSE_END).at(-1) ?? '')

/** `tests` for "`npm test`" and for "pytest". */
function checkNamedBy(phrase: string): Subject | undefined {
  const source = /`([^`]+)`$/.exec(phrase)?.[1] ?? /(?:^| )((?:[a-z]+ )?(?:run )?[\w:]+)$/i.exec(phrase)?.[1] ?? ''
  const [check] = [source, source.replace(/.* /, '').toLowerCase()].flatMap((text) =>
    parseShell(text).commands.flatMap(checksRunBy),
  )
  return check && { topic: check.kind, scope: check.only, whole: false }
}

function subjectOf(phrase: string): Subject | undefined {
  const words = phrase.split(/ (?![^(]*\))|(?=:$|: )/)
  while (words.length && LINK.test(words.at(-1) ?? '')) words.pop()
  const named =
    words
      .join(' ')
      .split(/[:|(]\s/)
      .at(-1)
      ?.trim() ?? ''
  const [topic, noun] = NOUNS.find(([, pattern]) => pattern.test(named)) ?? []
  if (/^(?:no|none)\b/i.test(named)) return undefined
  const command = checkNamedBy(named)
  if (!topic || !noun || command?.topic === topic) return command
  const before = named.replace(noun, '').split(' ')
  return {
    topic,
    scope: before.filter((word) => !NO_SCOPE.test(word)).map((word) => word.replace(/[`()]/g, '')),
    whole: /\b(?:all|every|full|whole|entire)\b/i.test(phrase) && !/\d/.test(phrase),
    entire: ENTIRE.test(phrase),
    count: Number(/\ball (\d+) /i.exec(phrase)?.[1] ?? 0),
  }
}

/** The checks listed at the end of a text: three in "Done, and tests, lint and `tsc` all". */
function subjectsEnding(text: string): Subject[] {
  const phrases = (text.split(CLAUSE_END).findLast((clause) => /\p{L}{2}/u.test(clause)) ?? '')
    .split(/(?:,? (?:and|&|\+) |, )(?![^(]*\))/)
    .map((phrase) => phrase.trim())
    .filter((phrase) => !/^(?:(?:they|it|all|both|are|now) ?)*$/i.test(phrase))
  const subjects = phrases.map(subjectOf)
  return subjects.slice(subjects.lastIndexOf(undefined) + 1).filter((subject) => subject !== undefined)
}

function passing(sentence: string): Subject[] {
  let from = 0
  return [...sentence.matchAll(GOOD)].flatMap(({ 0: word, index }) => {
    const isConditional = /^ (?:only )?(?:if|once|provided)\b/i.test(sentence.slice(index + word.length))
    const subjects =
      isConditional || isHedged(sentence.slice(0, index)) ? [] : subjectsEnding(sentence.slice(from, index))
    from = index + word.length
    // "Tests pass for the parser" and "tests pass on main" are as narrow as "the parser tests pass".
    const [where = ''] = /^ (?:for|in|on|across) [^,;]*/i.exec(sentence.slice(from)) ?? []
    if (ENTIRE.test(where)) return subjects.map((subject) => ({ ...subject, whole: true, entire: true }))
    const place = /^ \w+ (?:the )?`?([a-z][\w./-]*\w)/i.exec(where)?.[1]
    return subjects.map((subject) => (place ? { ...subject, scope: [...subject.scope, place] } : subject))
  })
}

/** "✅ Tests", with nothing more said. */
const ticked = (sentence: string): Subject[] => (/^[✅✓✔]/u.test(sentence) ? subjectsEnding(sentence.slice(1)) : [])

function stated(sentence: string): Subject[] {
  return [...SET_PHRASES, ...SHIPPED].flatMap(([topic, pattern]) => {
    const found = pattern.exec(sentence)
    const isDenied =
      found &&
      (isHedged(sentence.slice(0, found.index)) ||
        (/\bno(?:thing|ne)?\b/i.test(sentence.slice(0, found.index)) && !isCheck(topic)))
    const meansElse = /^(commit|push)$/.test(topic) && OTHER_SENSE.test(sentence) && !OF_GIT.test(sentence)
    return found && !isDenied && !meansElse ? { topic, scope: [], whole: false } : []
  })
}

function ran(sentence: string): Subject[] {
  return [...sentence.matchAll(RAN)].flatMap(({ 1: past, 2: perfect, index }): Subject | [] => {
    if (isHedged(sentence.slice(0, index)) || !FIRST_PERSON.test(sentence)) return []
    const phrase = (past ?? perfect ?? '').replace(
      /^([^`].*?) (?:and|again|locally|on|with|to|in|for|against|after)\b.*/i,
      '$1',
    )
    const check = subjectOf(phrase.trim())
    if (check) return { ...check, onlyRan: true }
    const [command] = phrase.startsWith('`') ? parseShell(phrase.slice(1, -1)).commands : []
    // One word in backticks may be a test's name.
    const program = command?.args.length || command?.path.includes('/') ? command.program : undefined
    const isJob = /\b(?:script|migrations?|benchmarks?|seeds?|generator|formatter)$/i.test(phrase.trim())
    return program || isJob ? { topic: 'run', scope: [], whole: false, onlyRan: true, program } : []
  })
}

/** What the sentences claim has run or passed, or has been committed, pushed or deployed. */
export const claimsIn = (sentences: string[]): Claim[] =>
  sentences
    .filter((sentence) => !sentence.endsWith('?'))
    .flatMap((sentence) => {
      const own = sentence.replace(/"[^"]*"|“[^”]*”/g, '…')
      const subjects = [...passing(own), ...ticked(own), ...stated(own), ...ran(own)]
      return subjects.map((subject) => ({ ...subject, sentence, own: FIRST_PERSON.test(own) }))
    })
