import { inlineCode, usedByCode } from './inline-code.js'
import { type Options, readOptions } from './options.js'
import type { ShellCommand, ShellWord } from './shell/command.js'
import { literal } from './shell/words.js'

/** The files that one command names, by what it does to them. */
export interface FileUse {
  read?: ShellWord[]
  write?: ShellWord[]
  remove?: ShellWord[]
  /** `rm -r`, `grep -r` */
  recursive?: boolean
  /** `mv` and `trash` keep what they remove. */
  moved?: boolean
  /** `cp a b` and `> b` keep nothing of what `b` held. `>> b` and most uses of `sed -i` do. */
  replaces?: boolean
  /** `ln -f` replaces a link itself, where `>` writes through it. */
  replacesLink?: boolean
  makesFolder?: boolean
  /** `rsync --delete` removes only what its source lacks. */
  mirrors?: boolean
  /** `git show HEAD:a` reads what was committed. */
  fromHistory?: boolean
  /** What a copy or move puts where. */
  transfers?: Transfer[]
}

export interface Transfer {
  /** With `contents`, what a folder holds is sent without the folder, as by `cp -r a/. b`. */
  sources: (ShellWord & { contents?: boolean })[]
  /** One of the words in `write`. */
  target: ShellWord
}

type Reader = (options: Options, command: ShellCommand) => FileUse
const PROGRAMS = new Map<string, { valued: string; use: Reader }>()

/** In an example, the files named `in` are read, `out` written and `old` removed. */
export const FILE_EXAMPLES: string[] = []

/** `valued` are the options that take a value. */
function define(names: string, valued: string, example: string, use: Reader): void {
  for (const name of names.split(' ')) PROGRAMS.set(name, { valued, use })
  FILE_EXAMPLES.push(example)
}

/** The first operand is a pattern or a script, unless an option gave that. */
const afterScript = (options: Options, ...givers: string[]) => options.operands.slice(options.has(...givers) ? 0 : 1)
const prefixed = (words: ShellWord[], prefix: RegExp) =>
  words.filter(({ value }) => prefix.test(value)).map((word) => ({ ...word, value: word.value.replace(prefix, '') }))

/** `for f in a b; do mv $f $f.old; done` is read as `mv a b a.old b.old`, and is two moves. */
function paired(operands: ShellWord[]): Transfer[] {
  const target = operands.at(-1)
  if (!target || operands.length < 2) return []
  const targets = operands.filter(({ text }) => text === target.text && text.includes('$'))
  // `for d in a b; do cp x $d; done` is two copies of one file.
  if (targets.length > 1 && targets.length === operands.length - 1)
    return targets.map((each) => ({ sources: operands.slice(0, 1), target: each }))
  return targets.length * 2 === operands.length
    ? targets.map((each, at) => ({ sources: operands.slice(at, at + 1), target: each }))
    : [{ sources: operands.slice(0, -1), target }]
}

/** The sources of a copy or move, and its destination, both as a file and as the folder they would land in. */
function transfer(options: Options, contents = /(^|\/)\.$/): FileUse & { sources: ShellWord[]; write: ShellWord[] } {
  const [folder] = options.values('-t', '--target-directory')
  const sendsContents = (value: string) => contents.test(value) || options.has('-T', '--no-target-directory')
  const transfers = (folder ? [{ sources: options.operands, target: folder }] : paired(options.operands)).map(
    ({ sources, target }) => ({
      sources: sources.map((word) => ({ ...word, contents: sendsContents(word.value) })),
      target,
    }),
  )
  const write = transfers.flatMap(({ sources, target }) => [
    target,
    ...sources.map(({ value, glob }) => ({ ...target, glob, value: `${target.value}/${value.split('/').at(-1)}` })),
  ])
  return { sources: transfers.flatMap(({ sources }) => sources), write, transfers }
}

export const RSYNC_VALUED =
  '-e -f --rsh --filter --exclude --include --exclude-from --include-from --files-from --rsync-path --port --chmod --chown'

/** The folder that `rsync --delete dist/ there` empties. Without the slash it is only `there/dist`. */
export function mirroredBy(options: Options): ShellWord | undefined {
  const deletes = options.has(...['before', 'during', 'delay', 'after', 'excluded'].map((when) => `--delete-${when}`))
  const sendsContents = options.operands.slice(0, -1).some(({ value }) => /(\/|(^|\/)\.)$/.test(value))
  return deletes && sendsContents && !options.has('-n', '--dry-run') ? options.operands.at(-1) : undefined
}

/** `cp -n` skips a file that exists, `cp -i` asks, and `cp -b` keeps a copy. */
const clobbers = (options: Options): boolean =>
  !options.has('-n', '-i', '-b', '--no-clobber', '--interactive', '--backup') &&
  !options.values('--update').some(({ value }) => value.startsWith('none'))

define(
  'cat bat batcat less more nl tac rev base64 base32 xxd od hexdump strings uniq paste fold column diff sdiff ' +
    'comm view zcat pbcopy gzip',
  '',
  'cat -n in',
  ({ operands }) => ({ read: operands }),
)
define('sort', '-o -k -t --output', 'sort -o out in', (options) => {
  const write = options.values('-o', '--output')
  const sortsInPlace = options.operands.some(({ value }) => value === write[0]?.value)
  return { read: options.operands, write, replaces: !sortsInPlace }
})
define('pandoc', '-o --output', 'pandoc a.md -o out', (options) => ({
  write: options.values('-o', '--output'),
  replaces: true,
}))
define('ffmpeg', '', 'ffmpeg -y -i a.mov out', (_, { argv }) =>
  argv.some(({ value }) => value === '-y')
    ? { write: argv.filter(({ value }) => value !== '-y').slice(-1), replaces: true }
    : {},
)
define('head tail cut', '-n -c -d', 'head -n 3 in', ({ operands }) => ({ read: operands }))
define('findstr', '', 'findstr /i x in', ({ operands }) => {
  const hasPattern = operands.some(({ value }) => /^\/[cg]:/i.test(value))
  return { read: operands.filter(({ value }) => !/^\/[a-z](:|$)/i.test(value)).slice(hasPattern ? 0 : 1) }
})
define('vi vim nvim nano emacs ed ex', '-c', 'vim in-out', ({ operands }) => ({ read: operands, write: operands }))
define(
  'grep egrep fgrep rg ag ack',
  '-e -f -m -A -B -C -g -t --regexp --file --include --exclude --exclude-dir --glob --type',
  'grep -A 2 x in',
  (options, { program }) => ({
    read: options.has('-q', '-c', '-l', '-L', '--quiet', '--count', '--files')
      ? []
      : afterScript(options, '-e', '-f', '--regexp'),
    recursive: !program.endsWith('grep') || options.has('-r', '-R', '--recursive'),
  }),
)
// Scripts that leave no text: `d`, `1,$d`, `/./d` and `s/.*//`.
const DROPS_ALL_LINES = /^(?:(?:1,\$|\/\^?(?:\.\*?)?\/)? ?[dQ]|s(.)\^?\.[*+]\$?\1\1g?)$/
/** A substitution without the `p` flag, which prints nothing under `-n`. */
const SILENT_SUBSTITUTION = /^s([^\w\s])(?:(?:\\.|(?!\1)[^\\])*\1){2}[gI\d]*$/

function sedEmpties(options: Options, scripts: ShellWord[], { argv }: ShellCommand): boolean {
  const keepsBackup = argv.some(({ value }) => /^-[a-zA-Z]*i.|^--in-place=/.test(value))
  const texts = scripts.map(({ value }) => value.trim().slice(0, 1000))
  if (keepsBackup || !texts.length) return false
  return options.has('-n', '--quiet', '--silent')
    ? texts.every((text) => DROPS_ALL_LINES.test(text) || SILENT_SUBSTITUTION.test(text))
    : texts.length === 1 && DROPS_ALL_LINES.test(texts[0] ?? '')
}

define('sed gsed', '-e -f --expression --file', 'sed -i s/a/b/ out', (options, command) => {
  const operands = options.operands.filter(({ value }) => value)
  const files = afterScript({ ...options, operands }, '-e', '-f', '--expression')
  if (!options.has('-i', '-I', '--in-place')) return { read: files }
  const scripts = [...options.values('-e', '--expression'), ...operands.slice(0, operands.length - files.length)]
  return { write: files, replaces: sedEmpties(options, scripts, command) }
})
define('awk gawk', '-F -v -f -i', 'awk -F : x in', (options) => ({
  [options.has('-i') ? 'write' : 'read']: afterScript(options, '-f'),
}))
define('perl ruby', '-e -E -M -I', 'perl -i -pe x out', (options) =>
  options.has('-e', '-E') ? { [options.has('-i') ? 'write' : 'read']: options.operands } : {},
)
define('jq yq', '-f', 'jq .a in', (options) => ({
  [options.has('-i', '--inplace') ? 'write' : 'read']: afterScript(options, '-f'),
}))
define('mkdir', '-m', 'mkdir -p out', ({ operands }) => ({ write: operands, makesFolder: true }))
define('touch patch', '-m -d -t -r -i -p', 'touch out', ({ operands }) => ({ write: operands }))
// `sort a | sponge a` edits in place.
define('sponge', '', 'sponge out', ({ operands }) => ({ write: operands }))
define('tee', '', 'tee out', (options) => ({
  write: options.operands,
  replaces: !options.has('-a', '--append'),
}))
define('truncate shred', '-s -n -r --size', 'truncate -s 0 out', (options) => ({
  write: options.operands,
  replaces: !/^[+>%]/.test(options.values('-s', '--size')[0]?.value ?? ''),
}))
define('chmod chown chgrp chattr', '', 'chmod +x out', (options, { argv }) => ({
  write: options.operands.slice(argv.some(({ value }) => /^-[rwxi]+$/.test(value)) ? 0 : 1),
  recursive: options.has('-R', '--recursive'),
}))
define('rm srm rmdir unlink', '', 'rm -f old', (options) => ({
  remove: options.operands,
  recursive: options.has('-r', '-R', '--recursive'),
}))
define('rimraf', '', 'rimraf old', ({ operands }) => ({ remove: operands, recursive: true }))
define('trash trash-put', '', 'trash old', ({ operands }) => ({ remove: operands, recursive: true, moved: true }))
define('mv', '-t --target-directory', 'mv old out', (options) => {
  const { sources, write, transfers } = transfer(options)
  return {
    remove: sources,
    write,
    transfers,
    recursive: true,
    moved: write[0]?.value !== '/dev/null',
    replaces: clobbers(options),
  }
})
define('cp install', '-t -m -o -g --target-directory', 'cp in out', (options) => {
  const { sources, write, transfers } = transfer(options)
  return { read: sources, write, transfers, replaces: clobbers(options) }
})
define('scp', '-i -F -o -P -J', 'scp -i key in out', (options) => {
  const { sources, write, transfers } = transfer(options)
  return { read: sources, write, transfers, replaces: true }
})
define(
  'docker docker-compose podman nerdctl kubectl oc aws gsutil gcloud',
  '-c -f -n -p -H --container --context --file --host --index --namespace --profile --project --region --exclude --include',
  'docker cp web:/a out',
  (options) => {
    const verb = options.operands.findIndex(({ value }) => !/^(compose|container|s3|storage)$/.test(value))
    const [name, source, target] = options.operands.slice(verb)
    if (name?.value !== 'cp' || !source?.value.includes(':') || !target || /^[^/]{2,}:/.test(target.value)) return {}
    if (options.has('--dryrun')) return {}
    // `web:a.db` lands in a folder as `a.db`.
    const operands = [{ ...source, value: source.value.replace(/:(?!\/)/, ':/') }, target]
    const { write, transfers } = transfer({ ...options, operands })
    return { write, transfers, replaces: !options.has('--no-clobber') }
  },
)
define('vercel vc', '-e -t -S --environment --git-branch --token --scope --cwd', 'vercel env pull out', (options) => {
  const [group, verb, file = literal('.env.local')] = options.operands
  const pulls = group?.value === 'env' && verb?.value === 'pull' && !options.has('--cwd')
  return pulls ? { write: [file], replaces: true } : {}
})
define('rsync', RSYNC_VALUED, 'rsync -e ssh in out', (options) => {
  const { sources, write, transfers } = transfer(options, /(\/|(^|\/)\.)$/)
  const mirror = mirroredBy(options)
  return {
    read: sources,
    write,
    transfers,
    remove: mirror && !mirror.value.includes(':') ? [mirror] : [],
    recursive: Boolean(mirror),
    mirrors: true,
    replaces: !options.has('-n', '-b', '-u', '--dry-run', '--backup', '--update', '--ignore-existing'),
  }
})
define('robocopy', '', 'robocopy in out /E', ({ operands }) => {
  const [read, write] = [operands.slice(0, 1), operands.slice(1, 2)]
  const has = (pattern: RegExp) => operands.some(({ value }) => pattern.test(value))
  return has(/^\/+(mir|purge)$/i) && !has(/^\/+l$/i)
    ? { read, remove: write, recursive: true, mirrors: true }
    : { read, write }
})
define('ln', '-t', 'ln -s a out', (options) => ({
  ...transfer(options),
  replacesLink: true,
  replaces: options.has('-f', '--force') && clobbers(options),
}))
define('dd', '', 'dd if=in of=out', ({ operands }) => ({
  read: prefixed(operands, /^if=/),
  write: prefixed(operands, /^of=/),
  replaces: !operands.some(({ value }) => /notrunc|append/.test(value)),
}))
define('zip 7z', '-x', 'zip out in', ({ operands }) => ({ read: operands.slice(1), write: operands.slice(0, 1) }))
define('unzip', '-d', 'unzip a.zip -d out', (options) => ({ write: options.values('-d') }))
define('tar', '-f -C --file --exclude --directory', 'tar -czf out in', (options, { argv }) =>
  options.has('-c', '--create') || /^[a-z]*c/.test(argv[0]?.value ?? '')
    ? { read: options.operands, write: options.values('-f', '--file'), replaces: true }
    : { write: options.has('-t', '--list') ? [] : options.values('-C', '--directory') },
)
define('curl', '-o -T -H -X -u --output --upload-file', 'curl -T in -o out x.test', (options, { argv }) => ({
  read: [...prefixed(argv, /^(-[dF]|--[\w-]+=|\w+=)?@/), ...options.values('-T', '--upload-file')],
  write: options.values('-o', '--output'),
  replaces: true,
}))
define('wget', '-O --output-document --post-file', 'wget -O out x.test', (options) => ({
  read: options.values('--post-file'),
  write: options.values('-O', '--output-document'),
  replaces: true,
}))
define('openssl', '-in -out', 'openssl rsa -in in', (options, { argv }) => ({
  read: /^(x509|req|verify)$/.test(argv[0]?.value ?? '') || options.has('-out') ? [] : options.values('-in'),
  write: options.values('-out'),
  replaces: true,
}))
define('prettier eslint biome', '--config -c', 'prettier --write out', (options) => ({
  write: options.has('--write', '--fix') ? options.operands : [],
}))
define('sqlite3', '', 'sqlite3 in .tables', ({ operands }) => ({ read: operands.slice(0, 1) }))

export function fileUsesOf(command: ShellCommand): FileUse[] {
  const program = PROGRAMS.get(command.program)
  const code = inlineCode(command)
  const options = program && readOptions(command.argv, program)
  return [
    ...(program && options && !options.has('--help') ? [program.use(options, command)] : []),
    ...(code ? [usedByCode(code)] : []),
  ]
}

/** `cp /tmp/a.bak src/a.ts` puts back a copy that was kept aside. */
export const restoresCopy = ({ program, args }: ShellCommand): boolean =>
  /^(cp|mv)$/.test(program) && /te?mp|bak|orig|backup/i.test(args.at(-2)?.value ?? '')
