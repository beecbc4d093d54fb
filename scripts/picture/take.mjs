// `node scripts/picture/take.mjs`: plays a made-up history through the built product, and saves docs/dashboard.png.
import { execFileSync } from 'node:child_process'
import { once } from 'node:events'
import { mkdirSync, mkdtempSync, rmSync } from 'node:fs'
import { request } from 'node:http'
import { tmpdir } from 'node:os'
import { join, resolve } from 'node:path'
import { json } from 'node:stream/consumers'
import { launchChromium } from '../chromium.mjs'
import { RISKY, roll, story } from './story.mjs'

const root = mkdtempSync(join(tmpdir(), 'advisor-'))
const cwd = join(root, 'shop')
const env = {
  PATH: process.env.PATH,
  HOME: root,
  ADVISOR_HOME: join(root, 'data'),
  ADVISOR_PORT: '0',
  ADVISOR_EMBEDDINGS: 'off',
}
const inPackage = (path) => resolve(import.meta.dirname, '../..', path)
const advisor = (...args) =>
  JSON.parse(execFileSync(process.execPath, [inPackage('dist/cli.js'), ...args, '--json'], { env, cwd }))

async function post(path, body) {
  const sent = request({ socketPath: join(env.ADVISOR_HOME, 'daemon.sock'), method: 'POST', path }).end(
    JSON.stringify(body),
  )
  const [response] = await once(sent, 'response')
  const answer = await json(response)
  if (answer?.error) throw new Error(`${path}: ${answer.error.message}`)
  return answer
}

/** What a hook does before a call, in steps, since a real one would put the call in the present. */
async function decide({ output, outcome, duration_ms, ...call }, { ran, verdicts } = { ran: [], verdicts: [] }, after) {
  const began = performance.now()
  const { riskLevel: level, confidence, patterns, fix } = await post('/assess', call)
  const action = fix
    ? fix.action === 'rewrite'
      ? 'rewrite'
      : 'pause'
    : ({ LOW: 'silent', MEDIUM: 'note' }[level] ?? 'ask')
  const advice = {
    level,
    confidence,
    lessons: patterns.map(({ id }) => id),
    action,
    fix: fix && { summary: fix.parameters.command },
  }
  const actions = [action === 'pause' ? 'deny' : action, ...verdicts.map((verdict) => verdict.action)]
  const decision = {
    ...call,
    summary: call.parameters.command ?? call.tool,
    decision: ['deny', 'ask'].find((one) => actions.includes(one)) ?? 'allow',
    ran,
    verdicts,
    advice,
    after:
      after?.advice.fix?.summary === call.parameters.command && after?.advice.fix
        ? { id: after.id, as: 'fix' }
        : undefined,
    duration_ms: performance.now() - began,
  }
  const origin = { agent: 'claude', hook: 'PreToolUse', session_id: call.session_id, cwd }
  await post('/hook/commit', { ...origin, kind: 'decided', decided: [{ call, decision }] })
  return decision
}

async function play() {
  const gates = new Map(RISKY.map((command) => [command, advisor('check', command).gates]))
  let last
  for (const call of story(cwd)) {
    last = call.imported ? undefined : await decide(call, gates.get(call.parameters.command), last)
    const decision = last?.decision
    const refused = decision === 'ask' && roll() < 0.4
    const fixed = last?.advice.action === 'rewrite' && { parameters: { command: last.advice.fix.summary } }
    const ending = refused ? { outcome: 'REFUSED', output: '' } : fixed && { ...fixed, outcome: 'SUCCESS', output: '' }
    if (decision !== 'deny') await post('/observations', { ...call, ...ending })
  }
}

mkdirSync(cwd)
const browser = await launchChromium()
try {
  execFileSync('git', ['init', '-q'], { env, cwd })
  await play()
  const page = await browser.newPage({ viewport: { width: 1200, height: 1100 }, deviceScaleFactor: 1.5 })
  await page.goto(advisor('dashboard', '--project', 'shop').url)
  await page.waitForSelector('main[aria-busy=false] canvas[width]')
  await page.screenshot({ path: inPackage('docs/dashboard.png') })
} finally {
  await browser.close()
  advisor('stop')
  rmSync(root, { recursive: true })
}
