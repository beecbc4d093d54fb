import { createHash, hash } from 'node:crypto'
import { existsSync, mkdirSync, readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { writeAtomically } from '../settings/files.js'
import { Fault, messageOf } from '../toolcall/fault.js'
import type { Progress } from './download.js'

const WEIGHTS = 'onnx/model_quantized.onnx'
const FULL_WEIGHTS = 'onnx/model.onnx'
const TOKENIZER = 'tokenizer.json'
const TEXT_FILES = ['config.json', 'tokenizer_config.json', TOKENIZER]

/** The commit on Hugging Face that is downloaded, and each file's SHA-256. Any other model comes from `main`, unchecked. */
const PINS: Record<string, { revision: string; sha256: Record<string, string> }> = {
  'Xenova/all-MiniLM-L6-v2': {
    revision: '751bff37182d3f1213fa05d7196b954e230abad9',
    sha256: {
      'config.json': '7135149f7cffa1a573466c6e4d8423ed73b62fd2332c575bf738a0d033f70df7',
      'tokenizer_config.json': '9261e7d79b44c8195c1cada2b453e55b00aeb81e907a6664974b4d7776172ab3',
      [TOKENIZER]: 'da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0',
      [WEIGHTS]: 'afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1',
    },
  },
}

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

/** Fetches the model and writes each file atomically. The library's own download can leave half a file in its cache. */
export async function downloadModel(source: ModelSource, onProgress?: Progress): Promise<void> {
  const folder = modelFolder(source)
  const failure = (cause: string, remedy: string) =>
    new Fault(
      'no_model',
      `Cannot download the model ${source.name} (${cause}). ${remedy}, or put its files in ${folder}.`,
      503,
    )
  if (/^(1|on|yes|true)$/i.test(process.env.HF_HUB_OFFLINE ?? '')) throw failure('HF_HUB_OFFLINE is set', 'Unset it')

  const hub = (process.env.HF_ENDPOINT || 'https://huggingface.co').replace(/\/$/, '')
  const pin = PINS[source.name]
  const { download } = await import('./download.js')
  for (const file of [...TEXT_FILES, WEIGHTS]) {
    const url = `${hub}/${source.name}/resolve/${pin?.revision ?? 'main'}/${file}`
    const bytes = await download(url, file === WEIGHTS ? onProgress : undefined).catch((error) => {
      throw failure(messageOf(error), 'Check the network')
    })
    if (pin && hash('sha256', bytes) !== pin.sha256[file]) {
      throw failure(`${file} has the wrong checksum`, 'Check your proxy and HF_ENDPOINT')
    }
    try {
      mkdirSync(dirname(join(folder, file)), { recursive: true })
      writeAtomically(join(folder, file), bytes)
    } catch (error) {
      throw failure(messageOf(error), 'Check the disk')
    }
  }
}
