import { isRecord } from '../../toolcall/json.js'
import type { AgentSetup, HookOptions, Problem, Settings } from '../agent.js'
import { fields, text } from '../fields.js'
import { isAtLeast } from '../payload.js'

/** Up to this version, one unknown event makes Claude Code ignore the whole file, deny rules included. */
const LAST_STRICT = '2.1.100'
/** What is assumed of a client that cannot be asked, such as a colleague's. */
const OLDEST_ASSUMED = '2.1.0'

/** Each event, and the oldest version that is known to have it. */
const EVENTS: [string, string, HookOptions?][] = [
  ['SessionStart', '1.0.62', { decides: true }],
  ['PreToolUse', '1.0.0', { decides: true }],
  ['PostToolUse', '1.0.0'],
  ['PostToolUseFailure', '2.1.0'],
  ['PostToolBatch', '2.1.200'],
  ['PermissionRequest', '2.1.0'],
  ['PermissionDenied', '2.1.100'],
  ['Notification', '1.0.0'],
  ['UserPromptSubmit', '1.0.54'],
  ['Interrupt', '2.1.358'],
  ['Stop', '1.0.0'],
  ['SubagentStart', '2.1.0'],
  ['SubagentStop', '1.0.41'],
  ['SessionEnd', '1.0.85'],
]

function events(version = OLDEST_ASSUMED): Record<string, HookOptions> {
  const known = EVENTS.filter(([, since]) => isAtLeast(version, since))
  const all = Object.fromEntries(known.map(([event, , options = {}]) => [event, options]))
  // PostToolBatch follows every call and can say what needs saying, so the agent waits for one hook and not two.
  return 'PostToolBatch' in all ? { ...all, PostToolUse: { async: true } } : all
}

function unknownEvents({ file, scope, entries }: Settings, installed?: string): Problem[] {
  const namesUnknownTo = (version?: string) =>
    EVENTS.flatMap(([name]) => (!(name in events(version)) && entries.some(({ event }) => event === name) ? name : []))
  const remedy = 'Run `advisor init --agent claude`, which removes them.'
  const ignores = (client: string, names: string[]) =>
    `${client} ignores all of ${file}, its permission rules included, because of advisor's hooks for ${names.join(', ')}.`
  const [here, anywhere] = [namesUnknownTo(installed), namesUnknownTo()]
  if (installed && isAtLeast(LAST_STRICT, installed) && here.length > 0) {
    return [{ message: ignores(`Claude Code ${installed}`, here), remedy }]
  }
  if (anywhere.length === 0) return []
  const old = `Claude Code ${LAST_STRICT} or older`
  if (scope === 'project') return [{ message: ignores(`A colleague's ${old}`, anywhere), remedy }]
  return installed ? [] : [{ message: `Found no \`claude\` to ask for its version. ${ignores(old, anywhere)}`, remedy }]
}

function switchedOff(settings: Settings[]): Problem[] {
  const last = settings.findLast(({ values }) => 'disableAllHooks' in values)
  if (last?.values.disableAllHooks !== true) return []
  return [{ message: `${last.file} sets disableAllHooks.`, remedy: 'Remove that setting.' }]
}

const isWellFormed = (group: unknown) =>
  isRecord(group) && Array.isArray(group.hooks) && (group.matcher === undefined || typeof group.matcher === 'string')

function malformed({ file, values, entries }: Settings): Problem[] {
  const groups = fields(values.hooks).PreToolUse
  if (entries.length === 0 || !Array.isArray(groups) || groups.every(isWellFormed)) return []
  const message = `A malformed PreToolUse entry makes Claude Code ignore all of ${file}.`
  return [{ message, remedy: 'Give each entry a "hooks" list, and a string for its "matcher".' }]
}

export const setup: AgentSetup = {
  events,
  versionIn: (line) => text(line.version),
  layout: { timeout: (timeout) => ({ timeout }), tolerates: ['a byte order mark'] },
  emptyReply: 'under Cursor',
  floors: [['1.0.38', 'it runs no hooks']],
  obstacles: (settings, { version }) => [
    ...settings.flatMap((found) => unknownEvents(found, version)),
    ...switchedOff(settings),
    ...settings.flatMap(malformed),
  ],
  plugin: {
    uninstall: 'claude plugin uninstall advisor@advisor',
    isEnabled: (settings) =>
      settings
        .flatMap(({ values }) => Object.entries(fields(values.enabledPlugins)))
        .findLast(([plugin]) => plugin === 'advisor@advisor')?.[1] === true,
  },
  statusLine: 'statusLine',
}
