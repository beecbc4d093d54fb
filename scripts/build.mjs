// Bundles all JavaScript into dist/, so that an install needs nothing else but the native binaries.
import { createHash } from 'node:crypto'
import { chmodSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { basename, join, relative } from 'node:path'
import { fileURLToPath, pathToFileURL } from 'node:url'
import { build } from 'esbuild'
import { bundleOptions, moduleOptions } from './bundling.mjs'
import { buildDashboard } from './dashboard.mjs'
import { noticesFor } from './notices.mjs'

process.chdir(fileURLToPath(new URL('..', import.meta.url)))

const inMemory = { write: false, metafile: true, outdir: 'dist' }
const modules = { ...moduleOptions, ...inMemory }

/** What a source file exports, for the values that the hook client has no time to work out. */
async function evaluate(file) {
  const { outputFiles } = await build({ ...modules, entryPoints: [file], splitting: false })
  const scratch = join(process.cwd(), 'dist', `evaluate-${process.pid}-${basename(file)}.mjs`)
  mkdirSync('dist', { recursive: true })
  writeFileSync(scratch, outputFiles[0].contents)
  return import(pathToFileURL(scratch)).finally(() => rmSync(scratch))
}

const commandNames = readdirSync('cli/commands').map((file) => basename(file, '.ts'))
const { FORWARDED_VARIABLES } = await evaluate('hook/variables.ts')

const results = await Promise.all([
  build({
    ...modules,
    splitting: true,
    minifyWhitespace: true,
    entryPoints: { cli: 'cli/entry.ts', index: 'index.ts' },
    define: { COMMAND_NAMES: JSON.stringify(commandNames) },
  }),
  // Each of these is one file: it starts sooner, and goes on running when an upgrade replaces the folder.
  build({
    ...modules,
    minifyWhitespace: true,
    entryPoints: {
      daemon: 'daemon/process/launch.ts',
      worker: 'indexer/worker.ts',
      'slow-path': 'hook/client/slow-path.ts',
    },
  }),
  // One function, for `launch.ts` to compile and call.
  build({
    ...modules,
    format: 'cjs',
    minifyWhitespace: true,
    supported: { 'dynamic-import': false },
    entryPoints: { 'daemon-bundle': 'daemon/process/main.ts' },
    define: { 'import.meta.url': '__url' },
    banner: { js: "(function(require,__filename,__url){'use strict';" },
    footer: { js: '})' },
  }),
  build({
    ...bundleOptions,
    ...inMemory,
    format: 'cjs',
    entryPoints: { hook: 'hook/client/main.ts' },
    outExtension: { '.js': '.cjs' },
    define: { FORWARDED_VARIABLES: JSON.stringify(FORWARDED_VARIABLES) },
  }),
])

const files = new Map(
  results.flatMap(({ outputFiles }) => outputFiles.map(({ path, contents }) => [basename(path), contents])),
)
for (const name of ['advisor-hook.sh', 'advisor-hook.cmd', 'send.pl'])
  files.set(name, readFileSync(join('hook/client', name)))
files.set('advisor-hook.txt', readFileSync('hook/client/advisor-hook.cjs'))
const { GRAMMAR_FILES } = await evaluate('commands/powershell/grammar.ts')
const grammarFiles = Object.entries(GRAMMAR_FILES).map(([name, id]) => [
  name,
  createRequire(import.meta.url).resolve(id),
])
for (const [name, path] of grammarFiles) files.set(name, readFileSync(path))
files.set('opencode-plugin.txt', readFileSync('agents/opencode/plugin.js'))
const dashboard = await buildDashboard()
for (const [name, contents] of dashboard.files) files.set(name, contents)
const id = [...files.values()].reduce((digest, contents) => digest.update(contents), createHash('sha1')).digest('hex')
files.set(
  'NOTICES.txt',
  noticesFor([
    ...results.flatMap(({ metafile }) => Object.keys(metafile.inputs)),
    ...dashboard.inputs,
    ...grammarFiles.map(([, path]) => relative('.', path).replaceAll('\\', '/')),
  ]),
)
// Last, because a running daemon takes it as the sign of an upgrade.
files.set('build.json', JSON.stringify({ id, time: Date.now() }))

// File by file, so that a hook that fires during a build finds whole ones.
for (const [name, contents] of files) {
  const partial = join('dist', `${name}.${process.pid}`)
  writeFileSync(partial, contents)
  renameSync(partial, join('dist', name))
}
chmodSync('dist/cli.js', 0o755)
for (const name of readdirSync('dist')) if (name.endsWith('.js') && !files.has(name)) rmSync(join('dist', name))
