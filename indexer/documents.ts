import { purposesOf } from '../commands/purposes.js'
import { foldOf, keyOf } from '../store/key.js'
import type { Entry, KeywordRow } from '../store/table.js'
import type { Observation } from '../toolcall/observation.js'
import { commandOf, fileOf, textOf } from '../toolcall/parameters.js'
import { checkTermsOf } from './check-filter.js'
import { longTerms, searchTerms, symbolTerms, wordsOf } from './words.js'

/** Raise one when its texts below change: that table is then rebuilt. */
export const DOCUMENT_FORMAT = { keywords: 4, vectors: 2 }

const CALL_WORDS = 30
const RESULT_WORDS = 14
const MAX_PURPOSES = 3
const SUCCESS_OUTPUT = 300

const valuesOf = (value: unknown): string[] =>
  typeof value === 'object' && value !== null
    ? Object.values(value).flatMap(valuesOf)
    : typeof value === 'string'
      ? [value]
      : []

/** The working folder stands in most paths of a project, and tells no two calls apart. */
function withoutFolder(text: string, { root, cwd }: Observation): string {
  const folder = root ?? cwd
  return folder && folder.length > 1 ? text.replaceAll(folder, '') : text
}

const outputOf = ({ output = '' }: Observation): string => output.replace(/^Exit code \d+/, '')

/** The part of the output that says what a call is about. */
function resultOf(observation: Observation): string {
  const output = outputOf(observation)
  if (observation.outcome !== 'SUCCESS') return output
  return commandOf(observation) === undefined ? '' : output.slice(0, SUCCESS_OUTPUT)
}

/** The words that keyword search finds a call by: those of the call itself, and those of its result. */
export function searchableText(
  observation: Observation,
  output = outputOf(observation),
): { call: string; result: string } {
  const { tool, parameters, outcome, lessons_learned = '' } = observation
  return {
    call: withoutFolder(`${tool} ${valuesOf(parameters).join('\n')}`, observation),
    result: withoutFolder(`${outcome === 'SUCCESS' ? '' : outcome} ${lessons_learned} ${output}`, observation),
  }
}

/** Plain words, once each: punctuation, hashes and leading folders cost the model time and mean little to it. */
function gist(text: string, observation: Observation, limit: number): string {
  const trimmed = withoutFolder(text.slice(0, 1500), observation)
    .replace(/^\s*cd\s+\S*\s*(&&|;|\n)|\d?>&\d|\d?>\s*\/dev\/null/g, ' ')
    .replace(/(?<![\w.@~/-])(?:[\w.@~-]*\/){3,}([\w.@-]+\/[\w.@-]+)/g, '$1')
  const words = wordsOf(trimmed).filter((word) => word.length < 5 || !/\d.*\d/.test(word))
  return [...new Set(words)].slice(0, limit).join(' ')
}

/** What a call does. What it read or wrote is left to the keywords, so that all edits of a file share a vector. */
function actionOf(observation: Observation): string {
  const { tool, parameters } = observation
  const command = commandOf(observation)
  const target = fileOf(observation)?.split(/[\\/]/).slice(-2).join('/') ?? valuesOf(parameters).join(' ')
  return command ? `${command} ${textOf(parameters.description) ?? ''}` : `${tool} ${target}`
}

export const purposeTermsOf = (observation: Observation): string[] => searchTerms(purposesOf(observation).join(' '))

/** The call's own words count once more than those of its result. */
export function keywordsOf(observation: Observation): string[] {
  const { call, result } = searchableText(observation, resultOf(observation))
  const own = searchTerms(call)
  return [...own, ...new Set([...own, ...searchTerms(result)]), ...purposeTermsOf(observation)]
}

function entryOf(observation: Observation, withResult: boolean): Entry {
  const { project, tool, outcome, output = '', lessons_learned = '' } = observation
  const fold = foldOf(observation)
  // Calls that succeeded alike, or failed alike, share a row.
  const error = outcome === 'SUCCESS' ? '' : output.replace(/\d+/g, '0')
  const key = keyOf(withResult ? `${fold} ${lessons_learned} ${error}` : `${fold}  `)
  return { key, fold, project, tool: tool.toLowerCase(), outcome }
}

/** Every word and punctuation mark that is stored of a call, once each, and how its checks ended. */
function detailOf(observation: Observation): string[] {
  const text = Object.values(searchableText(observation)).join('\n')
  return [...new Set([...searchTerms(text), ...symbolTerms(text), ...longTerms(text), ...checkTermsOf(observation)])]
}

/** A row to rank identical calls by, and one to find this very call by: each run of `npm test` prints something else. */
export function keywordRowsOf(observation: Observation): KeywordRow[] {
  const entry = entryOf(observation, true)
  return [
    { ...entry, terms: keywordsOf(observation).join(' '), detail: null },
    { ...entry, key: keyOf(observation.id), terms: null, detail: detailOf(observation).join(' ') },
  ]
}

/** The texts to embed: the call, and again with its error or lesson, whose words would drown those of the call. */
export function meaningsOf(observation: Observation): (Entry & { meaning: string })[] {
  const action = gist(actionOf(observation), observation, CALL_WORDS)
  const error = observation.outcome === 'SUCCESS' ? '' : resultOf(observation)
  const result = gist(`${observation.lessons_learned ?? ''} ${error}`, observation, RESULT_WORDS)
  const purpose = purposesOf(observation).slice(0, MAX_PURPOSES).join(', ')
  const plain = { ...entryOf(observation, false), meaning: purpose ? `${purpose}: ${action}` : action }
  return result ? [plain, { ...entryOf(observation, true), meaning: `${action}: ${result}` }] : [plain]
}
