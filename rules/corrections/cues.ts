// Cue words only nominate: the agent's own model decides whether a sentence is a lasting rule.
import { sentencesOf } from './sentences.js'

const cue = (source: string) => new RegExp(source, 'i')

/** Where an order can begin: at the start of a clause, after any "ok", "and" or "please". */
const ORDER = String.raw`(?:^|[,;:(]\s*|\s[-–—]+\s|\b(?:and|but|so|please|pls|also|just|then|no|ok|okay|btw|now|yes)\s+)`
const DONT = "(?:do not|don'?t)"
const MODAL = '(?:should|must|shall|need to|needs to|have to|has to|are to|supposed to)'
/** "Don't worry" and "I don't know" forbid nothing. */
const NO_ORDER =
  '(?!(?:know|think|see|get|understand|remember|worry|mind|care|have|need|really|seem|bother|believe|recall|feel|like|want|we|you|i|they|work|exist)\\b)'

/** The sentence says that it is meant to last. Each cue stands beside an example. */
export const LASTING: [RegExp, string][] = [
  [
    cue(`${ORDER}(?:always|never)\\b(?! ?mind| (?:fails|gets|shows|returns|works|seen|heard|had|been|was)\\b)`),
    'always use pnpm',
  ],
  [
    cue(
      `\\b(?:you|we|agents?|claude) (?:${MODAL} |will |can |'ll )?(?:always|never)\\b(?! (?:had|did|saw|got|\\w+ed)\\b)`,
    ),
    'we never commit to main',
  ],
  [
    cue(`\\b(?:${MODAL}|to) (?:always|never)\\b|\\b(?:not|n't|dont)\\b.{0,60}\\bever\\b|\\bunder no circumstances\\b`),
    'the schema should never change',
  ],
  [
    cue(
      String.raw`\b(?:from now on|from here on|going forward|moving forward|in (?:the )?future|henceforth|next time|(?:for|in) (?:all )?future \w+|as a rule|in general|generally|at all times)\b(?!\?)`,
    ),
    'ask first from now on',
  ],
  [
    cue(
      String.raw`\b(?:every ?time|whenever|each time|any ?time) (?:you|we)\b|\b(?:before|after|for|on|with) (?:each|every|any) (?:commit|push|pr|pull request|change|edit|release|task|merge)\b`,
    ),
    'run lint whenever you edit',
  ],
  [
    cue(
      String.raw`${ORDER}(?:remember|memori[sz]e|keep in mind|note to self|rule:)|\b(?:to|in|into|update) (?:your )?memory\b(?<!\bin memory)`,
    ),
    'remember that the API is frozen',
  ],
  [
    cue(
      String.raw`\b(?:how (?:many times|often)|I(?:'ve| have)? (?:already |just )?(?:told|asked) you|I (?:already )?said|as I (?:said|mentioned)|you keep \w+ing|(?:second|third|last) time)\b`,
    ),
    'I told you to use tabs',
  ],
  [
    cue(
      String.raw`\b(?:our|the|project|repo|team|naming|coding|new|general|golden) (?:convention|policy|style guide|rule)s? (?:is|are|here|says?)\b|\b(?:is|are) (?:off[- ]limits|forbidden|banned)\b`,
    ),
    'our convention is snake case',
  ],
  [
    cue(
      String.raw`\b(?:we|this (?:project|repo\w*|codebase|team)|our \w+) (?:only |exclusively )?(?:uses?|prefers?|follows?|(?:${DONT}|doesn'?t|does not|no longer) (?:use|do|allow|commit|push|write|support))\b(?<!(?:can|could|should|do|if|did|would|that|shall) we use)`,
    ),
    'we use pnpm here',
  ],
]

/** An order or a preference, which may be for this task alone. */
export const PASSING: [RegExp, string][] = [
  [cue(`${ORDER}(?:you |we )?${DONT} ${NO_ORDER}\\w`), "don't commit to master"],
  [
    cue(`\\b(?:you|we) ${DONT} ${NO_ORDER}\\w(?<!\\b(?:so|that|if|why|because|since) (?:you|we) ${DONT} \\w)`),
    "ensure you don't merge",
  ],
  [
    cue(
      String.raw`\b(?:should|must|shall)(?: not|n'?t)\b(?! (?:it|we|there|that|this|they|i)\b)|\b(?:not|n't) (?:allowed|supposed) to\b|\b(?:you|we) (?:must|may not)\b`,
    ),
    'we must not store plans',
  ],
  [
    cue(
      String.raw`${ORDER}(?:(?:stop|quit) \w+ing|avoid|refrain from|no more|only (?:use|run|edit|commit|push|ever))\b`,
    ),
    'stop adding comments',
  ],
  [
    cue(
      String.raw`(?:^|[,;:]\s*|\b(?:and|but|please)\s+)no (?!(?:i|it|its|we|you|that|thats|this|the|just|need|wait|problem|worries|idea|thanks|not|no|but|do|dont|don|let|lets|please|keep|go|longer|luck|changes?|errors?|rush|one|way|matter|such)\b)[a-z]`,
    ),
    'no emojis in commits',
  ],
  [
    cue(
      String.raw`${ORDER}(?:you (?:should|need to|have to) )?(?:use|run|prefer|put|write|call)\b.{1,80}(?:\binstead\b|\brather than\b|[, ]not\b)|\binstead of\b.{1,60}\buse\b`,
    ),
    'use bun instead of node',
  ],
  [
    cue(
      String.raw`\bI(?:'d| would)? (?:prefer|hate|dislike) (?!\S+$|option\b|the (?:first|second))|\bI ${DONT} (?:ever )?(?:want|like) (?:you|any|to see|it when)\b`,
    ),
    'I prefer small commits',
  ],
  [
    cue(
      String.raw`\b(?:make sure|ensure|be sure)\b.{0,80}\b(?:always|never|every|before|after|when|all new)\b|\b(?:run|check|ask|test|update|lint|format)\b.{0,60}\bbefore (?:you )?(?:commit|push|merg|creat|open|submitt|finish|mak)`,
    ),
    'run the linter before you push',
  ],
  [
    cue(
      String.raw`\bwhy (?:did|do|are|would|have) you\b|\byou (?:forgot|should have|should've|ignored|were supposed|didn'?t (?:run|use|follow|update))\b`,
    ),
    'you forgot the changeset',
  ],
  // People name the file both to add a rule and to point at one that was broken.
  [
    cue(String.raw`^(?!remove|delete).*\b(?:claude|agents|gemini)\.md\b|\byour (?:memory|instructions|rules)\b`),
    'add this to CLAUDE.md',
  ],
  [
    cue(
      String.raw`\b(?:we|you) (?:only|no longer|usually|normally|typically) \w|\bwe (?:said|agreed|decided)\b|\b(?:didn'?t|haven'?t) (?:we|I)\b`,
    ),
    'we only squash',
  ],
  [
    cue(
      String.raw`${ORDER}(?:you (?:should|need to|have to)|we should|make sure (?:to|you|that|we)) (?!be\b|see\b|have\b)\w`,
    ),
    'you should branch first',
  ],
  [
    cue(
      String.raw`${ORDER}use (?!this\b|that\b|it\b|the (?:same|first|second)\b)\S.{0,60}\b(?:for|format|style|when|everywhere)\b`,
    ),
    'use zod for validation',
  ],
  [
    cue(
      String.raw`${ORDER}when(?:ever)? (?:you )?(?:\w+ing|write|create|add|commit|make|open|run)\b.{0,80}\b(?:use|make sure|include|always|should|keep|follow)\b|\b(?:all|every|each|any) (?:\w+ ){1,3}(?:must|should|needs? to)\b`,
    ),
    'when writing tests, use vitest',
  ],
  [
    cue(
      String.raw`^(?:(?:ugh+|argh+|no+|nope|nah|wrong|stop|wait|again)\b[\s.,!]*)*(?:it'?s |we use |use )?[\w\x60./-]+(?: [\w\x60./-]+)?[,.!]? not (?!(?:yet|sure|now|work\w*|found|really|that|this|good|right|quite|done|fixed|there|needed|\w+ed|\w+ing)\b)[\w\x60./-]+[.!]*$(?<!\b(?:is|are|was|it'?s|does|do|did|still|why|if|i'?m|or|maybe|probably) not \S+)`,
    ),
    'tabs, not spaces',
  ],
  [
    cue(
      String.raw`\b(?:ask|check with|confirm with|tell|show) me (?:first|before)\b|\bwithout (?:asking|my (?:permission|approval|ok|go-ahead)|checking with|telling me)\b|\bwait for my\b|\bonly (?:when|if|after) I (?:say|ask|tell)|\bunless I (?:say|ask|tell|explicitly)`,
    ),
    'check with me first',
  ],
  [
    cue(
      String.raw`\bI (?:always|never|usually|only ever) \w|\bI(?:'d| would) rather\b|\b(?:as (?:always|usual)|like (?:we )?always|by convention|(?:is|as) (?:our|the) (?:standard|policy|convention|source of truth)|in this (?:project|repo\w*|codebase),? (?:we|you))\b`,
    ),
    'I always squash',
  ],
  [
    cue(
      String.raw`\byou (?:did it|\w+ed|\w+ed \w+|wrote|ran|put|made|broke)\b.{0,60}\bagain\b|\byou(?:'re| are) (?:still|again) \w+ing|\bI (?:didn'?t|did not|never) (?:ask|tell|say)\b|\bwho (?:told|asked) you\b`,
    ),
    'you added comments again',
  ],
  [
    cue(
      String.raw`\b(?:commits?|commit messages?|branch(?:es| names?)|prs?|pr (?:titles?|descriptions?)|tests|migrations|changesets?|comments|imports)\b (?:\w+ )?(?:should|must|need to|have to|belong|go in(?:to)?|live in)\b(?! (?:now |still |be )?(?:pass|fail|work|green|ready|fixed|done))`,
    ),
    'migrations belong in db/',
  ],
  // German, Spanish, Portuguese, French, Russian, Chinese, Japanese and Korean for "always", "never" and "from now on".
  [
    cue(
      String.raw`\b(?:niemals|nie wieder|immer|ab jetzt|ab sofort|nunca|siempre|sempre|a partir de (?:ahora|agora)|jamais|toujours|désormais)\b|никогда|всегда|以后|永远|总是|不要|禁止|今後|必ず|常に|ないで|항상|절대|앞으로`,
    ),
    'nunca uses npm',
  ],
]

/** "Don't push yet" and "skip it for now" end with the task. */
const FOR_NOW = /\b(?:for now|yet|this time|for the moment|right now|just this once|in this case|today)\b/i

const has = (cues: [RegExp, string][], sentence: string) => cues.some(([pattern]) => pattern.test(sentence))

export const isLasting = (sentence: string): boolean => has(LASTING, sentence)

/** "ugh no. pnpm. not npm" is one thought in three sentences. */
const MAX_TERSE_LENGTH = 60

/** The sentences of a prompt that may state a rule. */
export function nominatedIn(prompt: string): string[] {
  const sentences = sentencesOf(prompt)
  const isCued = (sentence: string) => isLasting(sentence) || (has(PASSING, sentence) && !FOR_NOW.test(sentence))
  const cued = sentences.filter(isCued)
  const isTerse = !cued.length && sentences.length > 1 && prompt.length <= MAX_TERSE_LENGTH
  return isTerse ? [sentences.join(' ')].filter(isCued) : cued
}

export const isForNow = (sentence: string): boolean => FOR_NOW.test(sentence)
