import { execFileSync } from 'node:child_process'
import { mkdirSync, rmSync, writeFileSync } from 'node:fs'
import { dirname, join, resolve } from 'node:path'
import { governSessionStart, runGates } from '../../gates/run.js'
import { initMarks } from '../../gates/session-init.js'
import { viewsOf } from '../../gates/views.js'
import { reduce } from '../../session/reduce.js'
import { NEW_SESSION } from '../../session/state.js'
import { loadSettings } from '../../settings/load.js'
import { pathsFor } from '../../settings/paths.js'
import { setTrust } from '../../settings/trust.js'
import { placeCall } from '../../toolcall/project.js'
import { temporaryFolder, userVariables } from '../support/system.js'

/** Assembled here, so that no scanner finds one in the repository. */
export const FAKE_TOKEN = ['ghp', 'R7kQ2mZp9XwB4nLc8VtY1sHd6JfG3aUe5oNi'].join('_')

export const use = (tool, parameters) => ({ tool, parameters })
export const edit = (file_path, new_string = 'b') => use('Edit', { file_path, old_string: 'a', new_string })

/** A home and a repository with one commit, and the gates' answer to calls there. No call is ever run. */
export function scratch() {
  const base = temporaryFolder('gates-')
  const [home, root] = [join(base, 'home'), join(base, 'shop')]
  const env = { ...userVariables(home), PATH: process.env.PATH, GIT_CONFIG_NOSYSTEM: '1' }
  const paths = pathsFor({ ADVISOR_HOME: join(home, 'advisor-data') })
  const git = (...args) => execFileSync('git', args, { cwd: root, env, encoding: 'utf8', stdio: 'pipe' })
  const write = (file, content) => {
    mkdirSync(dirname(resolve(root, file)), { recursive: true })
    writeFileSync(resolve(root, file), typeof content === 'string' ? content : JSON.stringify(content))
  }
  const journal = []
  const sessions = { s1: NEW_SESSION }
  const happen = (event, id = 's1') => {
    sessions[id] = reduce(sessions[id] ?? NEW_SESSION, event)
  }
  const surroundings = (changes = {}) => ({
    loaded: loadSettings(paths, root),
    paths,
    env,
    place: 'client',
    deadline: Date.now() + 60_000,
    contextUse: () => undefined,
    callsBetween: (from, to) =>
      journal.filter(({ timestamp }) => Date.parse(timestamp) >= from && Date.parse(timestamp) <= to),
    ...changes,
  })
  const place = (call) =>
    placeCall({ cwd: root, session_id: 's1', ...(typeof call === 'string' ? use('Bash', { command: call }) : call) })
  /** As the hook does, it commits what the gates want kept. */
  async function report(stated, changes, gates) {
    const call = place(stated)
    const made = await runGates(call, surroundings({ session: sessions[call.session_id], ...changes }), gates)
    if (!made.needsClient && changes?.place !== 'check')
      happen({ type: 'said', agent_id: call.agent_id, said: made }, call.session_id)
    return made
  }
  let calls = 0

  write(join(home, '.gitconfig'), '[user]\nname = Dev\nemail = dev@example.com\n')
  write('.gitignore', 'node_modules\ndist\n.env\n')
  write('src/app.js', 'one\ntwo\n')
  write('lib/util.js', 'one\n')
  git('init', '-q', '-b', 'main')
  git('add', '.')
  git('commit', '-qm', 'start')
  return {
    home,
    root,
    paths,
    env,
    git,
    write,
    place,
    report,
    newSession: () => Object.assign(sessions, { s1: NEW_SESSION }),
    /** Tells the session of a finished call. */
    ran(call, outcome = 'SUCCESS', output = '', fields = {}) {
      const observation = { ...place(call), id: `c${calls++}`, outcome, output, ...fields }
      journal.push(observation)
      const { gates } = loadSettings(paths, root).settings
      happen({ type: 'finished', call: observation, amended: false, checks: gates.verification.checks })
      happen({ type: 'said', said: { marks: initMarks(observation, gates) } })
      return observation
    },
    settings: (settings) => write(paths.config, settings),
    trust: () => setTrust(paths, root, loadSettings(paths, root).project.files),
    /** Such as `deny remove-root`, or `pass`. */
    async answer(call, changes) {
      const { verdicts, needsClient } = await report(call, changes)
      if (needsClient) return 'needs client'
      return verdicts.length ? `${verdicts[0].action} ${verdicts[0].rule}` : 'pass'
    },
    reason: async (call, changes) => (await report(call, changes)).verdicts.map(({ reason }) => reason).join('\n'),
    async start(source = 'startup', changes = {}) {
      const answer = await governSessionStart(
        { kind: 'session-start', source, session_id: 's1', cwd: root },
        { ...surroundings(changes), ...viewsOf(surroundings(changes)) },
      )
      happen({ type: 'said', said: { ...answer.said, compacted: source === 'compact' } })
      return answer
    },
    remove: () => rmSync(base, { recursive: true }),
  }
}

/** Rows for `it.each` from lists of calls by expected answer. A string holds a command a line. */
export const table = (answers) =>
  Object.entries(answers).flatMap(([answer, calls]) =>
    [calls]
      .flat()
      .flatMap((call) =>
        typeof call === 'string'
          ? call
              .trim()
              .split(/\n\s*/)
              .map((line) => line.replaceAll('⏎', '\n'))
          : [call],
      )
      .map((call) => [call, answer]),
  )
