// Disk use and file count after single writes, each batch of which is hurried into the index.
// npm run bench -- disk [--histories DIR]
import { parseArgs } from 'node:util'
import { DEFAULT_HISTORIES, readHistories, sample } from './support/histories.js'
import { machine } from './support/measure.js'
import { rig } from './support/rig.js'

const WRITES = 10_000
const WRITES_PER_COMMIT = 20

const { values } = parseArgs({ options: { histories: { type: 'string', default: DEFAULT_HISTORIES } } })
const advisor = rig()
advisor.start()

let mostFiles = 0
// Spread over all histories, so that few calls repeat and nearly each has a vector of its own.
for (const [index, report] of sample(readHistories(values.histories), WRITES).entries()) {
  await advisor.send('POST', '/observations', report)
  if (index % WRITES_PER_COMMIT < WRITES_PER_COMMIT - 1) continue
  await advisor.indexed()
  mostFiles = Math.max(mostFiles, advisor.disk().files)
}
advisor.stop()
const { files, bytes } = advisor.disk()
console.log(machine())
console.table({ [`${WRITES} writes`]: { 'bytes each': Math.round(bytes / WRITES), files, 'most files': mostFiles } })
