import { execFileSync } from 'node:child_process'
import { downloadModel, hasModel } from '../../indexer/model-files.js'
import { pathsFor } from '../../settings/paths.js'
import { settingsSchema } from '../../settings/schema.js'

// Tests run the built product on the real model, so they must never meet a stale build or race to download it.
export default async function setup() {
  execFileSync(process.execPath, ['scripts/build.mjs'], { stdio: 'inherit' })
  const source = { models: pathsFor().models, name: settingsSchema.parse({}).embeddings.model }
  if (!hasModel(source)) await downloadModel(source)
}
