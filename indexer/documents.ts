import { foldOf, keyOf } from '../store/key.js'
import type { Entry } from '../store/table.js'
import type { Observation } from '../toolcall/observation.js'
import { commandOf, fileOf, textOf } from '../toolcall/parameters.js'
import { termsOf, wordsOf } from './words.js'

/** Raise it when the texts below change: the tables are then rebuilt. */
export const DOCUMENT_FORMAT = 1

const CALL_WORDS = 30
const RESULT_WORDS = 14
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

function resultOf(observation: Observation): string {
  const output = (observation.output ?? '').replace(/^Exit code \d+/, '')
  if (observation.outcome !== 'SUCCESS') return output
  return commandOf(observation) === undefined ? '' : output.slice(0, SUCCESS_OUTPUT)
}

/** The words that keyword search finds a call by: those of the call itself, and those of its result. */
export function searchableText(observation: Observation): { call: string; result: string } {
  const { tool, parameters, outcome, lessons_learned = '' } = observation
  return {
    call: withoutFolder(`${tool} ${valuesOf(parameters).join('\n')}`, observation),
    result: withoutFolder(
      `${outcome === 'SUCCESS' ? '' : outcome} ${lessons_learned} ${resultOf(observation)}`,
      observation,
    ),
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

/** The text that is embedded. What a successful call printed or wrote is left to the keywords, so many share a vector. */
function meaningOf(observation: Observation): string {
  const { tool, parameters, outcome, lessons_learned = '' } = observation
  const worked = outcome === 'SUCCESS'
  const file = fileOf(observation)
  const command = commandOf(observation)
  const details = file && worked ? '' : valuesOf(parameters).join(' ')
  const call = command
    ? `${command} ${textOf(parameters.description) ?? ''}`
    : `${tool} ${file ? `file ${file}` : ''} ${details}`
  const result = gist(`${lessons_learned} ${worked ? '' : resultOf(observation)}`, observation, RESULT_WORDS)
  return gist(call, observation, CALL_WORDS) + (result && `: ${result}`)
}

/** The call's own words count once more than those of its result. */
export function keywordsOf(observation: Observation): string[] {
  const { call, result } = searchableText(observation)
  const own = termsOf(call)
  return [...own, ...new Set([...own, ...termsOf(result)])]
}

/** An observation as the tables hold it. Calls that succeeded alike, or failed alike, share one. */
export interface Document extends Entry {
  terms: string
  meaning: string
}

/** Equal for observations that share a document. */
function documentKey(observation: Observation, fold: number): number {
  const error = observation.outcome === 'SUCCESS' ? '' : (observation.output ?? '').replace(/\d+/g, '0')
  return keyOf(`${fold} ${observation.lessons_learned ?? ''} ${error}`)
}

export function documentOf(observation: Observation): Document {
  const { project, tool, outcome } = observation
  const fold = foldOf(observation)
  const terms = keywordsOf(observation).join(' ')
  return { key: documentKey(observation, fold), fold, project, tool, outcome, terms, meaning: meaningOf(observation) }
}
