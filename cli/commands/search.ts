import { type Command, Option } from 'commander'
import { connect } from '../../client/connect.js'
import { waitUntil } from '../../client/transport.js'
import { pathsFor } from '../../settings/paths.js'
import { CHECK_STATES } from '../../toolcall/check.js'
import { Fault, messageOf } from '../../toolcall/fault.js'
import { summaryOf } from '../../toolcall/parameters.js'
import { projectName } from '../../toolcall/project-name.js'
import { oneLine, quoted } from '../../toolcall/quote.js'
import type { SearchResponse, SearchResult } from '../../toolcall/search.js'
import type { Status } from '../../toolcall/status.js'
import { ensureModel } from '../model-download.js'
import { parseCount, parseMoment, parseProject } from '../options.js'
import { type JsonFlag, jsonOption, remark, report } from '../output.js'

/** Long enough for a daemon that has just started to load its model and index the latest calls. */
const INDEX_WAIT_MS = 5000

interface Options extends JsonFlag {
  limit: number
  offset: number
  tool?: string
  outcome?: string
  project?: string
  session?: string
  pressure?: string
  since?: string
  check?: string
  failing?: string
}

function linesOf({ id, relevance, count, observation, failed_step, fixed_by }: SearchResult): string[] {
  const { outcome, timestamp, project, output, lessons_learned } = observation
  const facts = [timestamp.slice(0, 10), count > 1 && `${count} times`, projectName(project), id].filter(Boolean)
  const details = [
    oneLine(facts.join(', '), 300),
    failed_step && `The step that failed: ${oneLine(failed_step, 200)}`,
    lessons_learned ? oneLine(lessons_learned, 200) : outcome !== 'SUCCESS' && output && quoted(output),
    fixed_by && `What worked: ${oneLine(fixed_by.remedy, 200)}`,
  ]
  return [
    `${relevance.toFixed(2)}  ${outcome}  ${oneLine(summaryOf(observation), 120)}`,
    ...details.filter(Boolean).map((line) => `      ${line}`),
  ]
}

function describe(found: SearchResponse, offset: number): string[] {
  const { results, more, no_match } = found
  if (!results.length) return [no_match ?? 'No further results.']
  const [matches, guesses] = [results.filter(({ match }) => match), results.filter(({ match }) => !match)]
  const count = `${found.more_matches ? 'At least ' : ''}${found.matches} ${found.matches === 1 ? 'match' : 'matches'}.`
  return [
    ...matches.flatMap(linesOf),
    ...(guesses.length ? [no_match ?? 'Nearest guesses, which do not match:', ...guesses.flatMap(linesOf)] : []),
    ...(more ? [`${count} For more, add --offset ${offset + results.length}. \`advisor show ID\` opens a call.`] : []),
  ]
}

const upper = (text: string) => text.toUpperCase()

export function register(program: Command): void {
  program
    .command('search')
    .description('find past calls by meaning, keywords and recency')
    .argument('[query...]', 'words, or text such as --no-verify or $?')
    // So that `advisor search --no-verify` looks for that flag.
    .allowUnknownOption()
    .addOption(new Option('--limit <count>', 'at most this many results').argParser(parseCount).default(10))
    .addOption(new Option('--offset <count>', 'leave out this many results first').argParser(Number).default(0))
    .option('--tool <name>', 'only this tool, such as Bash or Edit')
    .option('--outcome <outcome>', 'only this outcome, such as FAILURE or REFUSED', upper)
    .option('--project <project>', 'only this project, by id or folder (`.` is this one)', parseProject)
    .option('--session <id>', 'only this session')
    .option('--pressure <level>', 'only calls made at this context pressure', upper)
    .option('--since <when>', 'only since an age such as 7d, or a date', parseMoment)
    .addOption(new Option('--check <state>', 'only calls whose check ended so').choices(CHECK_STATES))
    .option('--failing <test>', 'only runs in which this test or rule failed')
    .addOption(jsonOption())
    .action(async (words: string[], { json, limit, offset, session, pressure, ...named }: Options) => {
      const query = words.join(' ').trim()
      if (!query && !named.check && !named.failing)
        throw new Fault('no_query', 'The query is empty. Give the words to look for.')
      await ensureModel(pathsFor()).catch((error) => remark(messageOf(error)))
      const client = await connect()
      await waitUntil(async () => {
        const { pending, problems } = await client.get<Status>('/status')
        return !pending || problems.length > 0
      }, INDEX_WAIT_MS)
      const filters = { ...named, session_id: session, pressure_level: pressure }
      const found = await client.post<SearchResponse>('/search', { query, limit, offset, filters, count_all: true })
      if (found.notice) remark(found.notice)
      report({ json }, found, () => describe(found, offset))
    })
}
