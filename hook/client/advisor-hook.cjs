// Written by `advisor init`. On Windows, does what advisor-hook.sh does elsewhere. Its arguments are NAME=value.
const INSTALL = {}

const { existsSync, readFileSync, writeSync } = require('node:fs')
const { env } = process

for (const [name, value] of process.argv.slice(2).map((entry) => entry.split('='))) env[name] = value
for (const [name, value] of Object.entries(INSTALL.variables)) env[name] ||= value
// Cursor may block a call on an empty reply.
env.ADVISOR_EMPTY_REPLY = env.ADVISOR_VIA === 'cursor' || env.CURSOR_VERSION ? '{}' : ''

const runsAnyway = ({ agent, file, variables }) =>
  agent === env.ADVISOR_VIA &&
  variables.every(([name, value]) => (env[name] ?? '') === value) &&
  existsSync(file) &&
  readFileSync(file, 'utf8').includes('advisor-hook.')

/** The plugin stands aside for hooks that `advisor init` added in any scope. */
const inProject = ['settings.json', 'settings.local.json'].map((name) => ({
  agent: 'claude',
  file: `${env.CLAUDE_PROJECT_DIR}/.claude/${name}`,
  variables: [],
}))
const others = { project: INSTALL.userHooks, plugin: [...INSTALL.userHooks, ...inProject] }[env.ADVISOR_SCOPE] ?? []
delete env.ADVISOR_SCOPE

const client = `${INSTALL.package}/dist/hook.cjs`
if (existsSync(client) && !others.some(runsAnyway)) require(client)
else if (env.ADVISOR_EMPTY_REPLY) writeSync(1, env.ADVISOR_EMPTY_REPLY)
