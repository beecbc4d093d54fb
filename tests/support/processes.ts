import { execFileSync } from 'node:child_process'
import { cpSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { expect } from 'vitest'
import { IS_WINDOWS } from '../../platform/system.js'
import { PACKAGE, run } from './sandbox.js'

/** A process that has ended but is not reaped yet does not count. */
export function isAlive(pid) {
  try {
    if (IS_WINDOWS) return process.kill(pid, 0)
    return !execFileSync('ps', ['-o', 'stat=', '-p', String(pid)], { encoding: 'utf8' }).startsWith('Z')
  } catch {
    return false
  }
}

export const ended = (pid) => expect.poll(() => isAlive(pid), { interval: 10 }).toBe(false)

/** The processes that were started for this sandbox's store, by script. Linux only. */
export function processesOf(box, script) {
  const holds = (pid, file, text) => readFileSync(`/proc/${pid}/${file}`, 'utf8').includes(text)
  return readdirSync('/proc').filter((pid) => {
    try {
      return holds(pid, 'cmdline', script) && holds(pid, 'environ', `ADVISOR_HOME=${box.paths.home}\0`)
    } catch {
      return false
    }
  })
}

const NATIVE_PACKAGES = ['fs-native-extensions', 'onnxruntime-node', '@lancedb']

/** A second install of the built package inside the sandbox, lacking the native packages in `without`. */
export function installCopy(box, name, { version = undefined, without = [] } = {}) {
  const folder = join(box.root, name)
  cpSync(join(PACKAGE, 'dist'), join(folder, 'dist'), { recursive: true })
  const manifest = JSON.parse(readFileSync(join(PACKAGE, 'package.json'), 'utf8'))
  box.write(join(folder, 'package.json'), { ...manifest, version: version ?? manifest.version })
  const provide = (native) => {
    const link = join(folder, 'node_modules', native)
    mkdirSync(dirname(link), { recursive: true })
    symlinkSync(join(PACKAGE, 'node_modules', native), link, 'junction')
  }
  for (const native of NATIVE_PACKAGES) if (!without.includes(native)) provide(native)
  return {
    folder,
    provide,
    cli: (args) => run(process.execPath, [join(folder, 'dist/cli.js'), ...args], { cwd: box.project, env: box.env }),
  }
}
