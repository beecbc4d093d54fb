import { fileURLToPath } from 'node:url'

const shim = (name) => fileURLToPath(new URL(name, import.meta.url))

export const alias = {
  sharp: shim('empty.js'),
  'onnxruntime-web': shim('empty.js'),
  'onnxruntime-node': shim('ort.js'),
}
