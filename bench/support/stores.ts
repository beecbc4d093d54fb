import { existsSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { stretched } from './histories.js'
import { rig } from './rig.js'
import { borrowVectors } from './vectors.js'

async function once(folder, build) {
  const done = join(folder, 'built')
  if (existsSync(done)) return
  rmSync(folder, { recursive: true, force: true })
  await build()
  writeFileSync(done, '')
}

async function fill(advisor, reports) {
  advisor.start()
  advisor.import(reports)
  await advisor.indexed()
  advisor.stop()
}

/** Builds the stores of 100,000 and 1,000,000 observations in `folder`, unless they are there from an earlier run. */
export async function largeStores(folder, history, sizes) {
  const [small, large] = [join(folder, '100000'), join(folder, '1000000')]
  await once(small, () => fill(rig({ folder: small }), stretched(history, 100_000)))
  if (!sizes.includes(1_000_000)) return
  await once(large, async () => {
    const advisor = rig({ folder: large, embeddings: false })
    await fill(advisor, stretched(history, 1_000_000))
    await borrowVectors(rig({ folder: small }).paths, advisor.paths)
  })
}
