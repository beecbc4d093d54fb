import { isCredentialFile } from '../toolcall/credential-files.js'
import { baseName } from '../toolcall/locate.js'
import { wordSet } from '../toolcall/text.js'

const GENERATED = wordSet(
  'node_modules bower_components dist _build htmlcov venv __pycache__ DerivedData Pods site-packages Caches ' +
    'test-results playwright-report storybook-static _site .next .nuxt .output .svelte-kit .astro .angular .turbo ' +
    '.vite .cache .parcel-cache .nyc_output .venv .tox .nox .gradle .terraform .tmp .npm .pnpm-store .eggs .build ' +
    '.dart_tool .docusaurus .expo .wrangler .vercel .netlify .DS_Store .coverage',
)
const GENERATED_FORM =
  /^\.\w+_cache$|^(cmake-build|\.te?mp)[-_.]|\.(egg-info|pyc|o|class|log|tmp|bak|orig|rej|swp|tsbuildinfo|pid)$/
const GENERATED_PATH = /\/apt\/lists|(^|\/)storage\/(framework|debugbar)(\/|$)/

/** Usually output, but also names that people give to source code. */
const USUALLY_GENERATED = /^(out|target|obj|coverage|caches?|logs|(build|te?mp|dist)([-_][\w-]*)?)$/
const SOURCE_FOLDERS = wordSet('src source lib app internal pkg cmd')

/** `a/node_modules/b`, `x.pyc`: some name in the path is one that only tools use. */
export const isGenerated = (path: string): boolean =>
  GENERATED_PATH.test(path) || path.split('/').some((name) => GENERATED.has(name) || GENERATED_FORM.test(name))

/** Build output, a cache or a temporary file. `build/` is, but `src/build/` is not. */
export function isDisposable(path: string): boolean {
  const folders = path.split('/')
  const output = folders.findIndex((name) => USUALLY_GENERATED.test(name))
  // Gradle builds into app/build.
  const isSource =
    folders.slice(0, output).some((name) => SOURCE_FOLDERS.has(name)) &&
    folders.slice(output - 1, output + 1).join('/') !== 'app/build'
  return isGenerated(path) || (output >= 0 && !isSource)
}

export const isDatabase = (path: string): boolean => /\.(db|sqlite3?|duckdb|rdb)$/.test(path)

/** Most of what git ignores can be built or fetched again. Databases, uploads and `.env` cannot. */
export const isDataFile = (path: string): boolean =>
  isDatabase(path) ||
  /\.(dump|sql\.gz|tfstate)$|(dump|backup)[^/]*\.(sql|tar|gz)$|(^|\/)(\.env(\.|$)|(pgdata|uploads|backups)\/)/.test(
    path,
  )

export const isDataFolder = (path: string): boolean => /(^|\/)((db-?)?data|upload|media|storage|backup)\//.test(path)

export const isFetched = (path: string): boolean => /(^|\/)(vendor|deps|third[_-]party)\//.test(path)

/** What a command leaves behind, such as `npm pack` or a profiler. */
export const isLeftover = (path: string): boolean => /\.(tgz|whl|out|prof|cpuprofile|test|zip)$/.test(path)

const OUTPUT_NAME =
  /(^|[._-])(out|output|stdout|stderr|err|errors|log|logs|results?|report|coverage|cover|lcov|junit|bench|trace|lint|tests?|build|debug|te?mp)([._-][\w.-]{0,40})?\.(txt|jsonl?|xml|html|info|sarif|tap)$/i
const WRITTEN_BY_HAND = /(^|[._-])(plans?|notes?|todos?|ideas|drafts?|cases|checklist)[._-]/i
const OUTPUT_FORM = /\.(log\.\d+|err|lcov|map|pid|cache)$|\.(min|gen|generated)\.\w+$|^(out|output|log)$/

/** `test-output.txt` and `coverage.json`: named as what a command prints, and prints again. */
export function isOutput(path: string): boolean {
  const name = baseName(path)
  return (OUTPUT_NAME.test(name) && !WRITTEN_BY_HAND.test(name)) || OUTPUT_FORM.test(name)
}

/** Ignored because it is one person's, and not because it is built: `config.local.json`, `prod.tfvars`, `TODO.md`. */
export const isLocalFile = (path: string): boolean =>
  /(^|[/._-])local([._-][^/]*)?$|\.(md|tfvars|override\.ya?ml)$/.test(path) || isCredentialFile(path)

/** A program or package outside the project, which its installer puts back. */
export const isInstalled = (path: string): boolean =>
  /\/(\.local|\.cargo|\.bun|\.deno|go|usr|usr\/local|homebrew)\/bin\/[^/.]+(\.exe)?$|\/(pkg\/mod|\.m2\/repository|\.cargo\/registry|\.nvm\/versions)\//.test(
    path,
  )

/** The package manager writes it, and writes it again. */
export const isLockFile = (path: string): boolean => /(\.lockb?|-lock\.(json|yaml)|(^|\/)go\.sum)$/.test(path)

/** `test.db` and `.env.example` are made anew or copied. */
export const isThrowaway = (path: string): boolean =>
  /(^|[^a-z])(tests?|te?mp|scratch|example|sample|template)([^a-z/][^/]*)?$/i.test(path)
