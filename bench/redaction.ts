// What cleaning a call costs, and how much of real histories it changes. `--list` prints each removal, to be read.
// npm run bench -- redaction [--histories DIR] [--list]
import { parseArgs } from 'node:util'
import { parseShell } from '../commands/shell/parse.js'
import { REDACTED } from '../secrets/redact.js'
import { sanitiseReport } from '../secrets/sanitise.js'
import { rememberSecretsIn } from '../secrets/seen.js'
import { DEFAULT_HISTORIES, readHistories } from './support/histories.js'
import { machine, round } from './support/measure.js'

const options = { histories: { type: 'string', default: DEFAULT_HISTORIES }, list: { type: 'boolean' } }
const { values } = parseArgs({ options })
const reports = readHistories(values.histories)

function cpuMicroseconds(items, work) {
  const began = process.cpuUsage()
  for (const item of items) work(item)
  const { user, system } = process.cpuUsage(began)
  return (user + system) / items.length
}

const shapeOf = (line) =>
  JSON.stringify(parseShell(line).commands.map(({ program, args, joiner }) => [program, args.length, joiner]))

// As in the daemon, a secret that one call names is looked for in all later ones.
rememberSecretsIn()
const cleaning = cpuMicroseconds(reports, (report) => sanitiseReport(report))
const copying = cpuMicroseconds(reports, (report) => JSON.parse(JSON.stringify(report)))
const content = 'const token = await readToken(process.env.TOKEN_FILE)\n'.repeat(100_000)
const write = { tool: 'Write', parameters: { file_path: 'a.js', content }, outcome: 'SUCCESS' }

const changed = reports
  .map((raw) => ({ raw, clean: sanitiseReport(raw) }))
  .filter(({ clean }) => JSON.stringify(clean).includes(REDACTED))
const commands = changed.filter(({ clean }) => clean.parameters.command?.includes(REDACTED))
const reshaped = commands.filter(
  ({ raw, clean }) => shapeOf(raw.parameters.command) !== shapeOf(clean.parameters.command),
)

for (const { clean } of values.list ? changed : []) {
  for (const [found] of JSON.stringify(clean).matchAll(new RegExp(`.{0,60}${REDACTED}`, 'g'))) console.log(found)
}
console.log(machine())
console.table({
  calls: reports.length,
  'calls with a removal': changed.length,
  'commands with a removal': commands.length,
  'of those, parsed differently': reshaped.length,
  'CPU µs a call': round(cleaning),
  'against a JSON round trip': round(cleaning / copying),
  'CPU ms for a 5 MB Write': round(cpuMicroseconds(Array(20).fill(write), (report) => sanitiseReport(report)) / 1000),
})
