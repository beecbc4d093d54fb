// `npm run bench -- NAME [arguments]`: bundles bench/NAME with the product's source, so that it can use both that and dist/.
import { spawnSync } from 'node:child_process'
import { readdirSync, rmSync } from 'node:fs'
import { parse } from 'node:path'
import { build } from 'esbuild'
import { moduleOptions } from '../scripts/bundling.mjs'

const [name, ...args] = process.argv.slice(2)
const benchmarks = readdirSync('bench').filter((file) => /\.(ts|mjs)$/.test(file) && file !== 'run.mjs')
const file = benchmarks.find((each) => parse(each).name === name)
if (!file) {
  console.error(`Name a benchmark: ${benchmarks.map((each) => parse(each).name).join(', ')}`)
  process.exit(2)
}

const outfile = `dist/bench-${name}-${process.pid}.mjs`
await build({ ...moduleOptions, entryPoints: [`bench/${file}`], outfile })
const { status } = spawnSync(process.execPath, [outfile, ...args], { stdio: 'inherit' })
rmSync(outfile)
process.exit(status ?? 1)
