// Which folder may import which. `npm run lint` checks it, type imports included.
const EVERYWHERE = ['platform', 'toolcall', 'commands', 'secrets', 'settings']
const DOMAIN = ['store', 'observer', 'advisor', 'agents', 'session', 'rules', 'gates']
const SERVICES = [...DOMAIN, 'indexer', 'hook', 'team', 'coordination', 'client', 'stats']

const MAY_IMPORT = {
  platform: [],
  toolcall: ['platform'],
  commands: ['platform', 'toolcall'],
  secrets: ['platform', 'toolcall', 'commands'],
  settings: EVERYWHERE,
  store: EVERYWHERE,
  agents: EVERYWHERE,
  client: EVERYWHERE,
  observer: [...EVERYWHERE, 'store'],
  indexer: [...EVERYWHERE, 'store', 'observer'],
  coordination: [...EVERYWHERE, 'agents'],
  advisor: [...EVERYWHERE, 'store', 'observer'],
  session: [...EVERYWHERE, 'store', 'observer'],
  team: [...EVERYWHERE, 'store', 'observer', 'advisor'],
  rules: [...EVERYWHERE, 'store', 'observer', 'advisor', 'agents', 'session'],
  gates: [...EVERYWHERE, 'store', 'observer', 'agents', 'session', 'rules'],
  hook: [...EVERYWHERE, ...DOMAIN, 'coordination', 'client'],
  eval: [...EVERYWHERE, ...DOMAIN, 'indexer'],
  stats: [...EVERYWHERE, 'store', 'observer', 'advisor'],
  daemon: [...EVERYWHERE, ...SERVICES],
  dashboard: ['toolcall', 'rules', 'stats', 'daemon'],
  cli: [...EVERYWHERE, ...SERVICES, 'daemon'],
}

const anyOf = (folders) => `^(${folders.join('|')})/`
const SOURCE = anyOf(Object.keys(MAY_IMPORT))

/** What decides a reply. Three files of `gates/` gather instead, and `gate.ts` has the views' types. */
const DECIDES = '^gates/|^hook/(advice|before-call|decide|decision|delegates|fix|reply|turn-end)\\.ts$'
const GATHERS = '^gates/(gate|input|views|session/project)\\.ts$'
const DOES_IO = [
  '^(fs|fs/promises|child_process|net|http|os)$',
  '^(platform/disk|settings/(disk|files|load|read-text|recording|told)|toolcall/(folders|project|run-command))\\.ts$',
  '^(commands/repository/run|gates/views|session/file)\\.ts$|^store/',
]

module.exports = {
  forbidden: [
    { name: 'no-circle', from: {}, to: { circular: true } },
    { name: 'unresolved', from: {}, to: { path: '^\\.', couldNotResolve: true } },
    {
      name: 'advisor-has-one-entry',
      from: { pathNot: '^(advisor|eval)/' },
      to: { path: '^advisor/', pathNot: '^advisor/index\\.ts$' },
    },
    {
      name: 'agents-come-from-the-registry',
      from: { pathNot: '^agents/' },
      to: { path: '^agents/(claude|codex|gemini|copilot|opencode|cursor)/' },
    },
    {
      name: 'deciding-looks-only-through-its-views',
      from: { path: DECIDES, pathNot: GATHERS },
      to: { path: DOES_IO },
    },
    {
      name: 'so-does-reading-what-a-call-does-to-rules',
      from: { path: '^rules/(requests/(options|question|read)|sources/source-edits)\\.ts$' },
      // They take only the view's type from there.
      to: { path: DOES_IO, pathNot: '^settings/disk\\.ts$' },
    },
    ...Object.entries(MAY_IMPORT).map(([folder, allowed]) => ({
      name: `imports-of-${folder}`,
      from: { path: anyOf([folder]) },
      to: { path: SOURCE, pathNot: anyOf([folder, ...allowed]) },
    })),
  ].map((rule) => ({ ...rule, severity: 'error' })),
  // TypeScript 7 has no JavaScript API to parse with, and swc is not given the dashboard's JSX.
  options: { parser: 'swc', exclude: 'node_modules|\\.tsx$|^(tests|bench|scripts|dist|coverage)/' },
}
