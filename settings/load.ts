import { join, resolve } from 'node:path'
import { LRUCache } from 'lru-cache'
import { unreadable, valueAt } from './checked-json.js'
import { type FileInstruction, readInstructionFile } from './instruction-file.js'
import { countValues, harmlessPart, type Layer, merge, projectLayer, userLayer } from './layers.js'
import type { Paths } from './paths.js'
import { type FileText, readUtf8 } from './read-text.js'
import { type Settings, settingsSchema } from './schema.js'
import { type GovernedFile, INSTRUCTION_FILE, PROJECT_SETTINGS_FILE, type Trust, trustFile, trustOf } from './trust.js'

export interface LoadedSettings {
  settings: Settings
  /** One line each for the person: a fault with its file, line and key, or project settings that wait for trust. */
  problems: string[]
  /** `file:line` of the setting in force, or nothing for a default. */
  sourceOf(path: string[]): string | undefined
  /** Missing when the working tree has no file that needs trust. */
  project?: {
    trust: Trust
    files: GovernedFile[]
    /** The governance file's text and the instruction file's entries, once trusted. */
    governance?: string
    instructions: FileInstruction[]
  }
}

type Read = (path: string) => FileText

function combine(layers: Layer[], problems: string[] = []): LoadedSettings {
  return {
    settings: settingsSchema.parse(layers.map(({ stated }) => stated).reduce<unknown>(merge, {}), { jitless: true }),
    problems: [...layers.flatMap((layer) => layer.problems), ...problems],
    sourceOf: (path) => layers.findLast(({ stated }) => valueAt(stated, path) !== undefined)?.where(path),
  }
}

function load(paths: Paths, root: string | undefined, read: Read): LoadedSettings {
  const user = userLayer(paths.config, read(paths.config))
  if (root === undefined || join(root, PROJECT_SETTINGS_FILE) === paths.config) return combine([user])

  const inTree = (path: string) => read(resolve(root, path))
  const project = projectLayer(join(root, PROJECT_SETTINGS_FILE), inTree(PROJECT_SETTINGS_FILE))
  const whole = combine([user, project])
  const governanceFile = whole.settings.governance.file
  const history = readInstructionFile(join(root, INSTRUCTION_FILE), inTree(INSTRUCTION_FILE))
  const { fault } = whole.settings.governance.enabled ? inTree(governanceFile) : {}
  const fileProblems = [...history.problems, ...(fault ? [unreadable(resolve(root, governanceFile), fault)] : [])]
  const problems = [...whole.problems, ...fileProblems]
  const files = [PROJECT_SETTINGS_FILE, governanceFile, INSTRUCTION_FILE].flatMap((path) => {
    const { text } = inTree(path)
    return text === undefined ? [] : [{ path, text }]
  })
  if (!files.length) return { ...whole, problems }

  read(trustFile(paths))
  const trust = trustOf(paths, root, files)
  const governance = inTree(governanceFile).text
  if (trust === 'trusted') {
    return { ...whole, problems, project: { trust, files, governance, instructions: history.instructions } }
  }

  const harmless = harmlessPart(project.stated)
  const waiting = [
    countValues(project.stated) > countValues(harmless) && PROJECT_SETTINGS_FILE,
    whole.settings.governance.enabled && governance !== undefined && 'the governance file',
    history.instructions.length > 0 && INSTRUCTION_FILE,
  ].filter(Boolean)
  const cause = trust === 'lapsed' ? 'changed since you trusted it' : 'not trusted yet'
  const notice = `${root}: ${cause}, so not in force: ${waiting.join(', ')}. Review, then run \`advisor trust\` there.`
  return {
    ...combine([user, { ...project, stated: harmless }], [...fileProblems, ...(waiting.length ? [notice] : [])]),
    project: { trust, files, instructions: [] },
  }
}

const loads = new LRUCache<string, { loaded: LoadedSettings; inputs: Map<string, FileText> }>({ max: 100 })

function isUnchanged([path, before]: [string, FileText]): boolean {
  const now = readUtf8(path)
  return now.text === before.text && now.fault === before.fault
}

/** The user's settings, then those of the working tree at `root`. Never throws, and is cheap enough for every call. */
export function loadSettings(paths: Paths, root?: string): LoadedSettings {
  const key = `${paths.home}\0${root ?? ''}`
  const earlier = loads.get(key)
  if (earlier && [...earlier.inputs].every(isUnchanged)) return earlier.loaded

  // Each file is read once, so the text that was checked for trust is the text that is used.
  const inputs = new Map<string, FileText>()
  const loaded = load(paths, root, (path) => {
    const content = inputs.get(path) ?? readUtf8(path)
    inputs.set(path, content)
    return content
  })
  loads.set(key, { loaded, inputs })
  return loaded
}
