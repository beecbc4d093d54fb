// Runs on `npm ci`, `npm pack` and installs from git: builds the bundle and the library's types.
import { execSync } from 'node:child_process'
import { existsSync } from 'node:fs'

const run = (command) => execSync(command, { stdio: ['ignore', process.stderr, 'inherit'] })

// Packing a fresh clone, or a global install from git, comes here without the development dependencies.
if (!existsSync('node_modules/esbuild')) run('npm ci --ignore-scripts --include=dev --global=false --prefix .')
await import('./build.mjs')
run('node node_modules/typescript/bin/tsc --project tsconfig.types.json')
