import { downloadModel, hasModel } from '../indexer/model-files.js'
import { loadSettings } from '../settings/load.js'
import { modelSource } from '../settings/model.js'
import type { Paths } from '../settings/paths.js'
import { showProgress } from './progress.js'

/** Downloads the embedding model with a progress bar, unless it is there or off. Throws a fault that names the remedy. */
export async function ensureModel(paths: Paths): Promise<'off' | 'present' | 'downloaded'> {
  const source = modelSource(paths, loadSettings(paths).settings)
  if (!source) return 'off'
  if (hasModel(source)) return 'present'
  const progress = showProgress()
  await downloadModel(source, (received, total) =>
    progress.update(`Downloading ${source.name}`, received, total),
  ).finally(progress.stop)
  return 'downloaded'
}
