// Tree-sitter only starts asynchronously, and commands are read synchronously. So the grammar lives in a thread that
// the first PowerShell line starts and each one waits for. That also puts a time limit on a parse.
import { existsSync } from 'node:fs'
import { createRequire } from 'node:module'
import { fileURLToPath } from 'node:url'
import type * as Threads from 'node:worker_threads'

/** A named node of the grammar. One that only wraps another is replaced by it. */
export interface Node {
  type: string
  pos: number
  end: number
  children: Node[]
}

const load = createRequire(import.meta.url)

const MAX_WAIT_MS = 10_000

/** The build copies these into `dist/`, each under its key. */
export const GRAMMAR_FILES = {
  'web-tree-sitter.cjs': 'web-tree-sitter',
  'web-tree-sitter.wasm': 'web-tree-sitter/web-tree-sitter.wasm',
  'powershell.wasm': 'tree-sitter-powershell/tree-sitter-powershell.wasm',
}

function fileNamed(name: keyof typeof GRAMMAR_FILES): string {
  const bundled = fileURLToPath(new URL(name, import.meta.url))
  return existsSync(bundled) ? bundled : load.resolve(GRAMMAR_FILES[name])
}

const THREAD = `
const { library, grammar, port, answered } = require('node:worker_threads').workerData
const ready = (async () => {
  const { Parser, Language } = require(library)
  await Parser.init()
  return new Parser().setLanguage(await Language.load(grammar))
})()
function plain({ type, startIndex: pos, endIndex: end, namedChildren }) {
  const children = namedChildren.map(plain)
  return children.length === 1 && children[0].pos === pos && children[0].end === end ? children[0] : { type, pos, end, children }
}
port.on('message', async (source) => {
  try {
    const tree = (await ready).parse(source)
    port.postMessage(plain(tree.rootNode))
    tree.delete()
  } finally {
    Atomics.store(answered, 0, 1)
    Atomics.notify(answered, 0)
  }
})
ready.catch(() => {})`

function start() {
  // V8 would spend half a minute optimising the grammar's lexer, and the process could not exit until it was done.
  load('node:v8').setFlagsFromString('--no-wasm-dynamic-tiering --no-wasm-tier-up')
  const { MessageChannel, receiveMessageOnPort, Worker }: typeof Threads = load('node:worker_threads')
  const { port1, port2: port } = new MessageChannel()
  const answered = new Int32Array(new SharedArrayBuffer(4))
  const workerData = {
    library: fileNamed('web-tree-sitter.cjs'),
    grammar: fileNamed('powershell.wasm'),
    port,
    answered,
  }
  const worker = new Worker(THREAD, { eval: true, execArgv: [], workerData, transferList: [port] })
  worker.on('error', () => {}).unref()
  return { worker, port: port1, answered, receive: () => receiveMessageOnPort(port1) }
}

let thread: ReturnType<typeof start> | undefined

/** Throws when the grammar cannot be loaded, or gives no answer in time. */
export function syntaxOf(source: string): Node {
  thread ??= start()
  const { worker, port, answered, receive } = thread
  Atomics.store(answered, 0, 0)
  port.postMessage(source)
  Atomics.wait(answered, 0, 0, MAX_WAIT_MS)
  const answer = receive()
  if (answer) return answer.message
  thread = undefined
  void worker.terminate()
  throw new Error('The PowerShell grammar gave no answer.')
}
