// `npm run eval -- COMMAND …`: bundles eval/main.ts with the product's source, and runs it.
import { rmSync } from 'node:fs'
import { pathToFileURL } from 'node:url'
import { build } from 'esbuild'
import { moduleOptions } from '../scripts/bundling.mjs'

const outfile = `dist/eval-${process.pid}.mjs`
await build({ ...moduleOptions, entryPoints: ['eval/main.ts'], outfile })
process.on('exit', () => rmSync(outfile))
await import(pathToFileURL(outfile))
