import { writeFileSync } from 'node:fs'
import { Command } from 'commander'
import { embeddingProbes } from './embeddings.js'
import { historyFiles, projectOfFile, readHistory } from './history.js'
import { type Row, replay } from './replay.js'
import { agentAgreed, isWarned, score } from './score.js'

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

command('score', 'replay each history with the checked-in weights')
  .option('--dump <file>', 'write every warning, fix and repeat there as JSON Lines')
  .action(async (paths: string[], options: Options) => {
    const probes = options.embeddings ? await embeddingProbes() : {}
    const byProject = new Map<string, Row[]>()
    for (const history of histories(paths, options)) byProject.set(history.project, await replay(history, { probes }))
    print(byProject, options)
  })

await program.parseAsync()
