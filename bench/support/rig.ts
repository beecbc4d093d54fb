import { execFileSync } from 'node:child_process'
import { once } from 'node:events'
import {
  closeSync,
  mkdirSync,
  mkdtempSync,
  openSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeSync,
} from 'node:fs'
import { Agent, request } from 'node:http'
import { tmpdir } from 'node:os'
import { dirname, join, resolve } from 'node:path'
import { json } from 'node:stream/consumers'
import { setTimeout as sleep } from 'node:timers/promises'
import { distFile } from '../../settings/package.js'
import { pathsFor } from '../../settings/paths.js'

/** The built product on a store of its own. A `folder` is kept for the next run; without one, all is removed at exit. */
export function rig({ folder = undefined, embeddings = true, program = distFile('cli.js') } = {}) {
  const root = folder ?? mkdtempSync(join(tmpdir(), 'advisor-bench-'))
  const env = {
    PATH: `${dirname(process.execPath)}:/usr/bin:/bin`,
    HOME: join(root, 'home'),
    ADVISOR_HOME: join(root, 'advisor'),
    ADVISOR_MODELS: pathsFor().models,
    ADVISOR_PORT: '0',
    ADVISOR_TOKEN: 'bench',
    ADVISOR_EMBEDDINGS: embeddings ? 'on' : 'off',
  }
  mkdirSync(env.HOME, { recursive: true })
  const agent = new Agent({ keepAlive: true })
  const cli = (...args) =>
    JSON.parse(
      execFileSync(process.execPath, [program, ...args, '--json'], {
        env,
        stdio: ['ignore', 'pipe', 'inherit'],
      }).toString(),
    )

  const self = {
    root,
    program,
    env,
    paths: pathsFor(env),
    cli,
    status: undefined,

    start() {
      self.status = cli('start')
      return self.status
    },

    stop() {
      agent.destroy()
      cli('stop')
    },

    /** Over the loopback port, with the token, on a connection that is kept. */
    async send(method, path, body = undefined) {
      const options = {
        host: '127.0.0.1',
        port: self.status.port,
        method,
        path,
        agent,
        headers: { authorization: 'Bearer bench' },
      }
      const [response] = await once(request(options).end(body && JSON.stringify(body)), 'response')
      const answer = await json(response)
      if (response.statusCode !== 200) throw new Error(`${path}: ${JSON.stringify(answer)}`)
      return answer
    },

    /** Runs `advisor import` on these reports, and gives the seconds that it took. */
    import(reports) {
      const file = join(root, 'import.jsonl')
      const fd = openSync(file, 'w')
      for (const report of reports) writeSync(fd, `${JSON.stringify(report)}\n`)
      closeSync(fd)
      const began = performance.now()
      cli('import', file)
      const seconds = (performance.now() - began) / 1000
      rmSync(file)
      agent.destroy()
      return seconds
    },

    /** The lessons of all projects are listed only when every call has been learned. */
    learned: () => self.send('GET', '/lessons?limit=1'),

    async indexed() {
      while ((await self.send('GET', '/health')).pending) await sleep(250)
    },

    /** Resident megabytes and CPU milliseconds of the daemon and its children. Linux only. */
    usage() {
      const { pid } = self.status
      const pids = [pid, ...readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8').split(' ').filter(Boolean)]
      const sum = (measure) => Math.round(pids.reduce((total, each) => total + measure(each), 0))
      const ticks = (each) => readFileSync(`/proc/${each}/stat`, 'utf8').split(') ')[1].split(' ').slice(11, 13)
      return {
        megabytes: sum(
          (each) => (Number(/VmRSS:\s*(\d+)/.exec(readFileSync(`/proc/${each}/status`, 'utf8'))[1]) * 1024) / 1e6,
        ),
        cpuMs: sum((each) => ticks(each).reduce((total, count) => total + Number(count) * 10, 0)),
      }
    },

    disk() {
      const files = readdirSync(env.ADVISOR_HOME, { recursive: true, withFileTypes: true }).filter((entry) =>
        entry.isFile(),
      )
      const bytes = files.reduce((total, file) => total + statSync(join(file.parentPath, file.name)).blocks * 512, 0)
      return { files: files.length, bytes }
    },
  }
  process.on('exit', () => {
    self.stop()
    if (!folder) rmSync(root, { recursive: true, force: true })
  })
  return self
}

/** A rig of this build, and one of the release in that built checkout if one is named. */
export const rigs = (release = undefined, options = {}) => [
  rig(options),
  ...(release ? [rig({ ...options, program: resolve(release, 'dist/cli.js') })] : []),
]
