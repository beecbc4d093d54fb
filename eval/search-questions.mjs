// Prints the top three answers to everyday questions, for a reader to judge.
//   node eval/search-questions.mjs SHARED_FOLDER ['node dist/cli.js']
import { readFileSync } from 'node:fs'
import { resolve } from 'node:path'

const [shared, advisor = 'node dist/cli.js'] = process.argv.slice(2)
const { startDaemon } = await import(resolve(shared, 'eval/daemon.mjs'))
const { asObservation, readHistory } = await import(resolve(shared, 'eval/history.mjs'))
const questions = JSON.parse(readFileSync(new URL('search-questions.json', import.meta.url), 'utf8'))

for (const [name, asked] of Object.entries(questions)) {
  const { project, calls } = readHistory(resolve(shared, `histories/${name}.jsonl.gz`))
  const daemon = await startDaemon(advisor)
  for (const call of calls) await daemon.observe(asObservation(project, call))
  await daemon.indexed()
  for (const query of asked) {
    console.log(`${name}: ${query}`)
    for (const { observation } of (await daemon.send('POST', '/search', { query, limit: 3 })).results) {
      const { outcome, tool, parameters } = observation
      console.log(
        `  ${outcome} ${(parameters.command ?? `${tool} ${JSON.stringify(parameters)}`).replace(/\s+/g, ' ').slice(0, 160)}`,
      )
    }
  }
  await daemon.stop()
}
