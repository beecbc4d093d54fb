import { writeFileSync } from 'node:fs'
import { Command } from 'commander'
import { emptyLearnedState } from '../advisor/index.js'
import { embeddingProbes } from './embeddings.js'
import { fitWeights } from './fit.js'
import { fitWords } from './fit-words.js'
import { type History, historyFiles, projectOfFile, readHistory } from './history.js'
import { type Row, replay } from './replay.js'
import { type Sample, samplesOf } from './samples.js'
import { agentAgreed, isWarned, score } from './score.js'

const WEIGHTS_FILE = 'advisor/risk/weights.json'
const WORDS_FILE = 'indexer/usual-words.json'

interface Options {
  except?: string
  embeddings: boolean
  dump?: string
}

function* histories(paths: string[], { except = '' }: Options) {
  for (const file of historyFiles(paths)) if (!except.split(',').includes(projectOfFile(file))) yield readHistory(file)
}

function print(byProject: Map<string, Row[]>, { dump }: Options): void {
  const rows = [...byProject.values()].flat()
  console.table(Object.fromEntries([...byProject].map(([project, own]) => [project, score(own)])))
  console.log(JSON.stringify(score(rows)))
  if (!dump) return
  const telling = rows.filter((row) => isWarned(row) || row.timesSeen || row.assessment.fix)
  writeFileSync(dump, telling.map((row) => `${JSON.stringify({ ...row, agreed: agentAgreed(rows, row) })}\n`).join(''))
}

const program = new Command('npm run eval --')
const command = (name: string, description: string) =>
  program
    .command(name)
    .description(description)
    .argument('<histories...>', 'files named PROJECT.jsonl.gz, or folders of them')
    .option('--except <projects>', 'leave these out; separate them by commas')
    .option('--no-embeddings', 'without the embedding model')

const probesFor = ({ embeddings }: Options) => (embeddings ? embeddingProbes() : {})
const DUMP = ['--dump <file>', 'write every warning, fix and repeat there as JSON Lines'] as const

command('score', 'replay each history with the checked-in weights')
  .option(...DUMP)
  .action(async (paths: string[], options: Options) => {
    const probes = await probesFor(options)
    const byProject = new Map<string, Row[]>()
    for (const history of histories(paths, options)) byProject.set(history.project, await replay(history, { probes }))
    print(byProject, options)
  })

command('train', `fit the weights, and write them to ${WEIGHTS_FILE}`).action(
  async (paths: string[], options: Options) => {
    const probes = await probesFor(options)
    const samples: Sample[] = []
    for (const history of histories(paths, options)) samples.push(...(await samplesOf(history, probes)))
    writeFileSync(WEIGHTS_FILE, `${JSON.stringify(fitWeights(samples), null, 2)}\n`)
    console.log(`Fitted ${WEIGHTS_FILE} to ${samples.length} forecasts.`)
  },
)

command('train-words', `count the words that describe commands, and write them to ${WORDS_FILE}`).action(
  (paths: string[], options: Options) =>
    writeFileSync(WORDS_FILE, `${JSON.stringify(fitWords(histories(paths, options)), null, 2)}\n`),
)

command('cross-validate', 'score each history with weights fitted to all the others')
  .option(...DUMP)
  .action(async (paths: string[], options: Options) => {
    const probes = await probesFor(options)
    const samples = new Map<History, Sample[]>()
    for (const history of histories(paths, options)) samples.set(history, await samplesOf(history, probes))
    const byProject = new Map<string, Row[]>()
    for (const history of samples.keys()) {
      const weights = fitWeights([...samples].flatMap(([other, own]) => (other === history ? [] : own)))
      byProject.set(history.project, await replay(history, { probes, learned: { ...emptyLearnedState(), weights } }))
    }
    print(byProject, options)
  })

await program.parseAsync()
