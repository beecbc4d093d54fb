import type { CheckKind } from '../../commands/checks.js'

/** What a message can claim. `mixed` is "all checks", and `run` any other command. */
export type Topic = CheckKind | 'commit' | 'push' | 'deploy' | 'run'

export const isCheck = (topic: Topic): topic is CheckKind => !/^(commit|push|deploy|run)$/.test(topic)

/** What a report calls each kind of check. A tool's name, such as `pytest`, is looked up in `commands/`. */
export const CHECK_NOUNS: [kind: CheckKind, noun: string][] = [
  ['types', 'type[ -]?check(?:s|er|ing)?|types|typescript(?: (?:check|compilation))?'],
  ['lint', 'lint(?:s|ers?|ing)?(?: checks?)?'],
  ['tests', 'tests?(?: (?:suites?|cases?|files?|run))?|specs?|suites?'],
  ['build', 'builds?|compilation'],
  ['mixed', 'checks'],
]
