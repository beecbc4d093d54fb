// Each cmdlet's twin: the POSIX command that does the same, so that nothing after the parser has to know PowerShell.
import { baseName } from '../../toolcall/locate.js'
import { type Argument, type Bound, bind, parameterNamed } from './parameters.js'
import { asPath, globbed, quoted, textOf, variableName, type Word } from './words.js'

interface Use extends Bound {
  piped: boolean
  /** A parameter's values as Bash words. */
  texts(name: string): string
  paths(name?: string): string
}

interface Cmdlet {
  name: string
  signature: string
  twin(use: Use): string | undefined
}

const CMDLETS = new Map<string, Cmdlet>()

/** `names` are the cmdlet's and its aliases. An example is a line, then what it is read as. */
export const CMDLET_EXAMPLES: [line: string, twin: string][] = []

function define(names: string, signature: string, example: [string, string], twin: Cmdlet['twin']): void {
  const [name = ''] = names.split(' ')
  for (const each of names.toLowerCase().split(' ')) CMDLETS.set(each, { name, signature, twin })
  CMDLET_EXAMPLES.push(example)
}

const PATHS = 'Path# LiteralPath= lp= PSPath='
const ITEMS = `${PATHS} Recurse Force Filter= Include= Exclude=`
const flag = (isOn: boolean, option: string): string => (isOn ? ` ${option}` : '')

/** `Env:\KEY` names a variable. The empty string stands for all of them. */
const variableIn = ({ values }: Bound): string | undefined => /^env:[\\/]?(.*)/is.exec(textOf(values('Path')[0]))?.[1]

const showsVariable = (name: string): string =>
  /^\**$/.test(name) ? 'env' : `printenv ${variableName(`env:${name.replaceAll('*', '')}`)}`

/** The globs that `-Filter`, `-Include` and `-Exclude` leave of a folder's names. */
function namesIn({ values }: Bound): string[] {
  const picked = [...values('Filter'), ...values('Include')].map(globbed)
  return picked.length || !values('Exclude').length ? picked : [`!(${values('Exclude').map(globbed).join('|')})`]
}

/** Each path as a folder, and the names picked in it: `src\*.ts` is `src` and `*.ts`. */
function listings(use: Bound): { folder: string; names: string[] }[] {
  return (use.has('Path') ? use.values('Path') : [['.']]).map((path) => {
    const whole = globbed(asPath(path))
    const last = baseName(whole)
    // In quotes, the slash cannot be cut at.
    const isPattern = /[*?]|\w\.\w+$|^\.\w/.test(last) && !/^[^']*'([^']*'[^']*')*[^']*$/.test(last)
    const folder = isPattern ? whole.slice(0, -last.length - 1) || (whole[0] === '/' ? '/' : '.') : whole
    const names = namesIn(use)
    return { folder, names: isPattern && last !== '*' && !names.length ? [last] : names }
  })
}

const globsOf = (use: Bound, depth = ''): string =>
  listings(use)
    .flatMap(({ folder, names }) => (names.length ? names : ['*']).map((name) => `${folder}/${depth}${name}`))
    .join(' ')

define(
  'Get-ChildItem gci ls dir',
  `${PATHS} Filter# Recurse Force Include= Exclude= Depth= Attributes= File Directory Hidden Name`,
  ['gci src -r -Filter *.log', 'find src -name *.log'],
  (use) => {
    const variable = variableIn(use)
    if (variable !== undefined) return showsVariable(variable)
    const found = listings(use)
    if (!use.has('Recurse') || use.has('Exclude')) return `ls ${globsOf(use)}`
    const tests = found.flatMap(({ names }) => names).map((name) => ` -name ${name}`)
    return `find ${found.map(({ folder }) => folder).join(' ')}${tests.join(' -o')}`
  },
)
define('Get-Item gi', ITEMS, ['gi a.txt', 'ls -d a.txt'], (use) => {
  const variable = variableIn(use)
  return variable === undefined ? `ls -d ${use.paths()}` : showsVariable(variable)
})
define('Remove-Item ri rm rmdir rd del erase', ITEMS, ['ri a, b -r -fo', 'rm -r -f a b'], (use) => {
  const variable = variableIn(use)
  if (variable !== undefined) return `unset ${variableName(`env:${variable}`)}`
  const depth = use.has('Recurse') && !use.has('Exclude') ? '**/' : ''
  const paths = namesIn(use).length ? globsOf(use, depth) : use.paths()
  return `rm${flag(use.has('Recurse'), '-r')}${flag(use.has('Force'), '-f')} ${paths}`
})
define(
  'Copy-Item cpi cp copy',
  `${ITEMS} Destination# Container`,
  ['copy a -Dest b', 'cp a b'],
  (use) => `cp${flag(use.has('Recurse'), '-r')} ${use.paths()} ${use.paths('Destination') || '.'}`,
)
define(
  'Move-Item mi move mv',
  `${ITEMS} Destination#`,
  ['Move-Item a b', 'mv -n a b'],
  (use) => `mv${flag(!use.has('Force'), '-n')} ${use.paths()} ${use.paths('Destination') || '.'}`,
)
define(
  'Rename-Item rni ren',
  `${PATHS} NewName# Force`,
  ['ren src\\a b', 'mv -n src/a src/a/../b'],
  (use) => `mv -n ${use.paths()} ${use.paths()}/../${use.paths('NewName')}`,
)
define(
  'New-Item ni',
  'Path# Name= ItemType= Type= Value= Target= Force',
  ['ni -Type Directory a', 'mkdir -p a'],
  (use) => {
    const path = [use.paths(), use.paths('Name')].filter(Boolean).join('/')
    const type = textOf(use.values('ItemType')[0])
    if (/^d/i.test(type)) return `mkdir -p ${path}`
    if (/^[sjh]/i.test(type))
      return `ln -s${flag(use.has('Force'), '-f')} ${use.paths('Target') || use.paths('Value')} ${path}`
    return use.has('Force') ? `echo ${use.texts('Value')} > ${path}` : `touch ${path}`
  },
)
define('mkdir md', 'Path# Force', ['md a\\b -Force', 'mkdir -p a/b'], (use) => `mkdir -p ${use.paths()}`)
define(
  'Get-Content gc cat type',
  `${ITEMS} TotalCount= Head= First= Tail= Last= Raw Wait`,
  ['gc a -Tail 5', 'cat a'],
  (use) => {
    const variable = variableIn(use)
    return variable === undefined ? `cat ${use.paths()}` : showsVariable(variable)
  },
)
for (const names of ['Import-Csv ipcsv', 'Format-Hex fhx'])
  define(
    names,
    `${PATHS} Delimiter= Header= Count=`,
    [`${names.split(' ')[1]} a`, 'cat a'],
    (use) => `cat ${use.paths()}`,
  )

function writes(use: Use, parameter: string, operator: string): string {
  const variable = variableIn(use)
  if (variable) return `export ${variableName(`env:${variable}`)}=${use.texts('Value')}`
  const targets = use.values(use.has('Path') ? 'Path' : parameter).map((path) => `${operator} ${globbed(asPath(path))}`)
  return `${use.has('Value') ? `echo ${use.texts('Value')}` : 'cat'} ${targets.join(' ')}`
}

const CONTENT = `${PATHS} Value# Force NoNewline`
define('Set-Content', CONTENT, ['Set-Content a b', 'echo b > a'], (use) => writes(use, 'Path', '>'))
define('Add-Content ac', CONTENT, ['ac a -Value b', 'echo b >> a'], (use) => writes(use, 'Path', '>>'))
define('Set-Item si', CONTENT, ['si env:A b', 'export A=b'], (use) =>
  variableIn(use) ? writes(use, 'Path', '>') : undefined,
)
const OUTPUT = 'FilePath# Path= LiteralPath= Append NoClobber Force NoNewline Width= Delimiter= NoTypeInformation'
for (const name of ['Out-File', 'Export-Csv'])
  define(name, OUTPUT, [`${name} -Encoding utf8 a`, 'cat > a'], (use) =>
    writes(use, 'FilePath', use.has('Append') || use.has('NoClobber') ? '>>' : '>'),
  )
define(
  'Tee-Object tee',
  `${OUTPUT} Variable=`,
  ['Tee-Object a -Append', 'tee -a a'],
  (use) => `tee${flag(use.has('Append'), '-a')} ${use.paths('FilePath')} ${use.paths()}`,
)
define('Clear-Content clc', ITEMS, ['clc a', 'truncate -s 0 a'], (use) => `truncate -s 0 ${use.paths()}`)
define(
  'Compress-Archive',
  `${PATHS} DestinationPath# CompressionLevel= Force Update`,
  ['Compress-Archive a b.zip', 'zip b.zip a'],
  (use) => `zip ${use.paths('DestinationPath')} ${use.paths()}`,
)
define(
  'Expand-Archive',
  `${PATHS} DestinationPath# Force`,
  ['Expand-Archive a.zip b', 'unzip a.zip -d b'],
  (use) => `unzip ${use.paths()} -d ${use.paths('DestinationPath') || '.'}`,
)
define('Test-Path', `${PATHS} PathType=`, ['Test-Path a', 'test -e a'], (use) => `test -e ${use.paths()}`)
define(
  'Resolve-Path rvpa Convert-Path',
  `${PATHS} Relative`,
  ['Resolve-Path a', 'realpath a'],
  (use) => `realpath ${use.paths()}`,
)
define(
  'Join-Path',
  'Parent# Path= ChildPath# Resolve',
  ['Join-Path a b c', 'echo a/b/c'],
  ({ values }) =>
    `echo ${['Parent', 'Path', 'ChildPath']
      .flatMap(values)
      .map((part) => globbed(asPath(part)))
      .join('/')}`,
)

define('Set-Location sl cd chdir', PATHS, ['sl -Path a\\b', 'cd a/b'], (use) => `cd ${use.paths()}`)
define('Push-Location pushd', PATHS, ['Push-Location a', 'pushd a'], (use) => `pushd ${use.paths() || '.'}`)
define('Pop-Location popd', '', ['Pop-Location', 'popd'], () => 'popd')
define('Get-Location gl pwd', '', ['gl', 'pwd'], () => 'pwd')
define('Get-Command gcm', 'Name#', ['gcm git', 'which git'], (use) => `which ${use.texts('Name')}`)
define(
  'Start-Sleep sleep',
  'Seconds# Milliseconds=',
  ['Start-Sleep -s 2', 'sleep 2'],
  (use) => `sleep ${use.texts('Seconds') || 0}`,
)
for (const names of ['Write-Output echo write', 'Write-Host', 'Write-Warning'])
  define(
    names,
    'Object# InputObject= Message= ForegroundColor= BackgroundColor= NoNewline',
    [`${names.split(' ')[0]} a b`, 'echo a b'],
    (use) => (use.piped ? 'cat' : `echo ${['Object', 'InputObject', 'Message'].map(use.texts).join(' ')}`),
  )

define(
  'Select-String sls',
  'Pattern# Path# LiteralPath= Context= Include= Exclude= SimpleMatch CaseSensitive NotMatch Quiet List Raw AllMatches',
  ['sls x a -NotMatch', 'grep -v x a'],
  (use) => {
    const pattern = use.values('Pattern').map(quoted).join("'|'") || "''"
    return `grep${flag(use.has('NotMatch'), '-v')}${flag(use.has('Quiet'), '-q')}${flag(/^'?-/.test(pattern), '--')} ${pattern} ${use.paths()}`
  },
)
define(
  'Select-Object select',
  'Property# ExpandProperty= First= Last= Skip= Index= Unique',
  ['select -Last 3', 'tail -n 3'],
  (use) => {
    // `gci env: | select Name` shows no value.
    if (/^name$/i.test(use.texts('Property') + use.texts('ExpandProperty'))) return 'cut -d = -f 1'
    return use.has('Last') ? `tail -n ${use.texts('Last')}` : use.has('First') ? `head -n ${use.texts('First')}` : 'cat'
  },
)
define('Sort-Object sort', 'Property# Descending Unique', ['Sort-Object Name', 'sort'], () => 'sort')
define('Measure-Object measure', 'Property#', ['measure -Line', 'wc'], () => 'wc')
define('Out-Null', '', ['Out-Null', 'cat > /dev/null'], () => 'cat > /dev/null')
for (const names of [
  'Out-String',
  'Out-Host oh',
  'Format-Table ft',
  'Format-List fl',
  'ConvertFrom-Json',
  'ConvertTo-Json',
])
  define(names, '', [names.split(' ')[0] ?? '', 'cat'], () => 'cat')

const REQUEST = 'Uri# OutFile= InFile= Method= Body= Headers= ContentType= TimeoutSec= UserAgent= UseBasicParsing useb'
for (const names of ['Invoke-WebRequest iwr curl wget', 'Invoke-RestMethod irm'])
  define(names, REQUEST, [`${names.split(' ')[1]} x.test -OutFile a`, 'curl -o a x.test'], (use) => {
    const options = Object.entries({ Method: '-X', OutFile: '-o', InFile: '-T' }).filter(([name]) => use.has(name))
    return `curl ${options.map(([name, option]) => `${option} ${use.paths(name)}`).join(' ')}${flag(use.has('Body'), `--data-raw ${use.texts('Body')}`)} ${use.texts('Uri')}`
  })
define(
  'Invoke-Expression iex',
  'Command#',
  ['iex', 'pwsh -Command -'],
  (use) => `pwsh -Command ${use.texts('Command') || '-'}`,
)
define(
  'Start-Process saps start',
  'FilePath# ArgumentList# Args= WorkingDirectory= Verb= WindowStyle= RedirectStandardOutput= RedirectStandardError= Wait NoNewWindow',
  ["start git -Args 'gc', '--prune now'", 'git gc --prune now'],
  (use) => {
    // The list is joined with spaces, and the program splits it again.
    const split = (word: Word) =>
      word.every((part) => typeof part === 'string')
        ? (textOf(word).match(/"[^"]*"|\S+/g) ?? []).map((piece) => quoted([piece.replaceAll('"', '')]))
        : quoted(word)
    const folder = flag(use.has('WorkingDirectory'), `env -C ${use.paths('WorkingDirectory')}`)
    return `${folder} ${use.paths('FilePath')} ${['ArgumentList', 'Args'].flatMap(use.values).flatMap(split).join(' ')}`
  },
)

const processes = ({ values }: Bound): string =>
  ['Name', 'ProcessName']
    .flatMap(values)
    .map((name) =>
      quoted([
        textOf(name)
          .replace(/(?<=.)\*$/, '')
          .replace(/^\*$/, '.*'),
      ]),
    )
    .join(' ')
define('Get-Process gps ps', 'Name# ProcessName= Id=', ['gps node', 'pgrep node'], (use) =>
  processes(use) ? `pgrep ${processes(use)}` : 'ps',
)
define('Stop-Process spps kill', 'Id# Name= ProcessName= Force', ['Stop-Process -Name node', 'killall node'], (use) =>
  processes(use) ? `killall ${processes(use)}` : use.has('Id') ? `kill ${use.texts('Id')}` : 'xargs kill',
)

/** These take their paths from the pipe. */
const TAKES_ITEMS = /^((Remove|Copy|Move|Rename|Get)-Item|(Get|Clear)-Content|Get-ChildItem)$/
/** Outside Windows these names are the system's own programs. */
const ALSO_PROGRAMS = /^(rm|rmdir|cp|mv|ls|cat|mkdir|tee|sort|ps|kill|sleep|curl|wget)$/
/** The registry, certificates and the like. */
const OTHER_DRIVE = /^(?!env:|temp:)[a-z]{2,}:/i

/** `input` is what the pipe brings: the values where the line tells them. */
export function twinOf(
  written: string,
  args: Argument[],
  input?: Word[] | 'unknown',
): { cmdlet: string; twin?: string } | undefined {
  const cmdlet = CMDLETS.get(written.toLowerCase().replace(/^microsoft\.powershell\.\w+\\/, ''))
  if (!cmdlet) return undefined
  const bound = bind(args, cmdlet.signature)
  const isProgram = /^(curl|wget)$/.test(written)
    ? !args.some(({ name = '' }) => /^(uri|outf|useb|method)/i.test(name))
    : bound.misfit
  if (isProgram && ALSO_PROGRAMS.test(written)) return undefined
  if (bound.has('WhatIf') || OTHER_DRIVE.test(textOf(bound.values('Path')[0]))) return { cmdlet: cmdlet.name }
  const fed = TAKES_ITEMS.test(cmdlet.name) && !bound.has('Path') ? input : undefined
  const values = (name: string) => (name === 'Path' && fed ? (fed === 'unknown' ? [['{}']] : fed) : bound.values(name))
  const twin = cmdlet.twin({
    ...bound,
    has: (name) => bound.has(name) || values(name).length > 0,
    values,
    piped: input !== undefined,
    texts: (name) => values(name).map(quoted).join(' '),
    paths: (name = 'Path') =>
      values(name)
        .map((path) => globbed(asPath(path)))
        .join(' '),
  })
  return { cmdlet: cmdlet.name, twin: fed === 'unknown' ? `xargs -I{} ${twin}` : twin }
}

export const isCmdlet = (word: string): boolean => word.includes('-') && CMDLETS.get(word.toLowerCase())?.name === word

/** For `Remove-Item`, `-r` is `-Recurse`. Any other word stays as it is. */
export function inFull(word: string, cmdlet: string): string {
  const signature = CMDLETS.get(cmdlet.toLowerCase())?.signature ?? ''
  return word.replace(/^-([a-z]+)$/i, (_, short) => `-${parameterNamed(short, signature)?.name ?? short}`)
}

/** `Where-Object` as a search for the names that its test spells out. Any other test keeps some of the names. */
export function filterOf(test: string): string {
  const tests = [
    ...test.matchAll(
      /\b(?:(?:Full|Base)?Name|Extension) +-(not|ne\b)?(?:like|eq|match|in)? +@?\(?((?:['"]?[\w.*\\$^|-]+['"]?,? ?)+)/gi,
    ),
  ]
  const [first] = tests
  if (!first) return 'grep .'
  const names = tests.flatMap(([, , list = '']) => list.match(/(?<![\w.-])[\w.*\\$^|][\w.*\\$^|-]*/g) ?? [])
  return `grep${flag(Boolean(first[1]), '-v')} ${quoted([names.map((name) => name.replaceAll('*', '')).join('|') || '.'])}`
}

/** The .NET calls that touch files, the environment or the network, by their last two names. */
const METHODS: [RegExp, (path: string, second: string) => string][] = [
  [/\bfile\]::delete$/, (path) => `rm ${path}`],
  [/\bdirectory\]::delete$/, (path, recursive) => `${recursive === 'true' ? 'rm -r' : 'rmdir'} ${path}`],
  [/\bfile\]::(read\w+|open(text|read))$/, (path) => `cat ${path}`],
  [/\bfile\]::copy$/, (path, target) => `cp ${path} ${target}`],
  [/\b(file|directory)\]::move$/, (path, target) => `mv ${path} ${target}`],
  [/\benvironment\]::getenvironmentvariables$/, () => 'env'],
  [/\bfile\]::writeall\w+$/, (path, text) => `echo ${text} > ${path}`],
  [/\bfile\]::appendall\w+$/, (path, text) => `echo ${text} >> ${path}`],
  [/\bscriptblock\]::create$/, (code) => `pwsh -Command ${code}`],
  [/\.downloadstring$/, (url) => `curl ${url}`],
  [/\.downloadfile$/, (url, path) => `curl -o ${path} ${url}`],
]

export const twinOfMethod = (method: string, [first = [], second = []]: Word[]): string | undefined =>
  METHODS.find(([pattern]) => pattern.test(method.slice(-40).toLowerCase()))?.[1](quoted(asPath(first)), quoted(second))
