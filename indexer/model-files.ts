import { createHash, randomUUID } from 'node:crypto'
import { createWriteStream, existsSync, readFileSync } from 'node:fs'
import { mkdir, rename, rm } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { pipeline } from 'node:stream/promises'
import { Fault, messageOf } from '../toolcall/fault.js'

const WEIGHTS = 'onnx/model_quantized.onnx'
const FULL_WEIGHTS = 'onnx/model.onnx'
const TOKENIZER = 'tokenizer.json'
const TEXT_FILES = ['config.json', 'tokenizer_config.json', TOKENIZER]
const STALL_MS = 60_000

export interface ModelSource {
  /** The model cache, or a folder that the user filled. */
  models: string
  /** The model's name on Hugging Face. */
  name: string
}

/** `<models>/<owner>/<model>`, or `<models>` itself if the model's files were put straight into it. */
export const modelFolder = ({ models, name }: ModelSource): string =>
  existsSync(join(models, TOKENIZER)) ? models : join(models, name)

export const isQuantized = (folder: string): boolean =>
  existsSync(join(folder, WEIGHTS)) || !existsSync(join(folder, FULL_WEIGHTS))

const weightsIn = (folder: string): string => (isQuantized(folder) ? WEIGHTS : FULL_WEIGHTS)

export function hasModel(source: ModelSource): boolean {
  const folder = modelFolder(source)
  return [...TEXT_FILES, weightsIn(folder)].every((file) => existsSync(join(folder, file)))
}

/** Changes whenever the vectors would, whatever the model is called. */
export function fingerprintOf(folder: string): string {
  const digest = createHash('sha1')
  for (const file of [weightsIn(folder), TOKENIZER]) digest.update(readFileSync(join(folder, file)))
  return digest.digest('hex').slice(0, 16)
}

type Progress = (received: number, total: number) => void

async function download(url: string, path: string, onProgress?: Progress): Promise<void> {
  const stalled = new AbortController()
  const timer = setTimeout(() => stalled.abort(new Error('no answer for a minute')), STALL_MS)
  const partial = `${path}.${randomUUID()}.partial`
  try {
    const { ok, status, headers, body } = await fetch(url, { signal: stalled.signal })
    if (!ok || !body) throw new Error(`HTTP ${status}`)
    await mkdir(dirname(path), { recursive: true })
    async function* counted(chunks: AsyncIterable<Uint8Array>) {
      let received = 0
      for await (const chunk of chunks) {
        timer.refresh()
        received += chunk.length
        onProgress?.(received, Number(headers.get('content-length')) || received)
        yield chunk
      }
    }
    await pipeline(counted(body), createWriteStream(partial))
    await rename(partial, path)
  } finally {
    clearTimeout(timer)
    await rm(partial, { force: true })
  }
}

/** Fetches the model. A file takes its place only once whole: the library's own cache can keep half of one for good. */
export async function downloadModel(source: ModelSource, onProgress?: Progress): Promise<void> {
  const hub = (process.env.HF_ENDPOINT || 'https://huggingface.co').replace(/\/$/, '')
  const folder = modelFolder(source)
  try {
    for (const file of [...TEXT_FILES, WEIGHTS]) {
      const url = `${hub}/${source.name}/resolve/main/${file}`
      await download(url, join(folder, file), file === WEIGHTS ? onProgress : undefined)
    }
  } catch (error) {
    const cause = messageOf(error instanceof Error ? (error.cause ?? error) : error)
    const remedy = `Check the network, or put its files in ${folder}`
    throw new Fault('no_model', `Cannot download the model ${source.name} (${cause}). ${remedy}.`, 503)
  }
}
