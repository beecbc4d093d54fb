import fc from 'fast-check'
import { expect, test } from 'vitest'
import { parseLine, withVariable } from '../../commands/parse.js'
import { CMDLET_EXAMPLES } from '../../commands/powershell/cmdlets.js'
import { spelled } from '../../commands/programs.js'
import { placeCommand } from '../../commands/shell/spans.js'
import { checkOf } from '../../observer/checks/index.js'
import { observationFrom } from '../../observer/from-report.js'
import { failedStep, plannedSteps } from '../../observer/steps/index.js'
import { history } from '../advisor/history.js'

const parse = (line) => parseLine(line, 'PowerShell')
const call = (command) => ({ tool: 'PowerShell', parameters: { command }, cwd: '/work/shop' })
const shown = (command) =>
  [spelled(command), ...command.redirects.map(({ operator, resolved }) => `${operator} ${resolved.value}`)]
    .join(' ')
    .replace(/\$\{([\w?]+)\}/g, '<$1>')

test.each([
  ...CMDLET_EXAMPLES,
  ['git log --format="%h; %s" -5 -- a | head', 'git log --format=%h; %s -5 -- a', 'head'],
  ['./a.sh x; ..\\bin\\b.exe y; npm.cmd i @a/b', 'a.sh x', 'b y', 'npm i @a/b'],
  ['$x = "git"; & $X status', '', 'git status'],
  ['a 2>$null\r\nb *>log `\r\n  c # d', 'a > /dev/null', 'b c &> log'],
  ['"a" >> "x y"', 'echo a', 'cat >> x y'],
  ['ri $env:TEMP\\x, ~\\y -Force:$false', 'rm <TMPDIR>/x <HOME>/y'],
  ['ri a -WhatIf; ri HKCU:\\a; ri Env:\\A', 'Remove-Item a -WhatIf', 'Remove-Item HKCU:\\a', 'unset A'],
  ['rm -rf a; curl -o a b', 'rm -rf a', 'curl -o a b'],
  ['rg "\\d+" src\\a', 'rg \\d+ src/a'],
  ['echo \'it\'\'s $a\' "a""b`$c"', 'echo it\'s $a a"b$c'],
  ["git commit -m @'\nri src; it's\n'@; b", "git commit -m ri src; it's", 'b'],
  ['foreach ($d in "a", "b") { ri $d }', 'rm a b'],
  ['function Drop($p) { ri $p }; Drop src', '', 'rm <1>', 'Drop src', '', 'rm src'],
  ['if (a) { b } elseif (c) { d } else { e }; try { f } catch { g } finally { h }', ...'abcdefgh'],
  ['$h = @{ a = 1; b = (c) }; while ($true) { d }; & { e } | f', 'c', '', 'd', 'e', 'f'],
  ['[IO.Directory]::Delete("a", $true)', 'rm -r a'],
  [
    'sal g git; nal -Value ri -Name Drop; g status; drop a -r',
    'sal g git',
    'nal -Value ri -Name Drop',
    'git status',
    'rm -r a',
  ],
  ['("a", "b").ForEach({ ri $_ }); $x.ForEach({ c })', 'rm a b', 'c'],
  ['cmd /c "for %f in (a, b) do echo %f & del %~ff"', expect.any(String), 'echo a b', 'rm a b'],
  ['cmd /c "for /r src %%f in (*.ts) do @del %%f"', expect.any(String), 'rm src/**/*.ts'],
  [`cmd /c "for /f %f in ('dir /b src') do del %f"`, expect.any(String), 'ls src', 'rm <?>'],
  ['cmd /c "cd /d a && rd /s/q %TEMP%\\b 2>nul"', expect.any(String), 'cd a', 'rm -r <TMPDIR>/b > /dev/null'],
  ["echo @'\nit's “a”\n'@ ‘b c’", "echo it's “a” b c"],
  ['$a = (git @a)', 'git', ''],
  ['<# ri a #>'],
])('%s', (line, ...commands) => {
  expect(parse(line).problem).toBeUndefined()
  expect(parse(line).commands.map(shown)).toEqual(commands)
})

test('a command keeps its words as written, and their places', () => {
  const line = 'sl web; $env:CI = "1"; gc -Tail 5 "a b.txt"'
  expect(plannedSteps(call(line)).at(-1)).toMatchObject({
    command: { text: 'gc -Tail 5 "a b.txt"', path: 'gc', cmdlet: 'Get-Content' },
    folder: '/work/shop/web',
    variables: { CI: '1' },
  })
  const words = placeCommand(line, 2, 'PowerShell').words.map(({ pos, end }) => line.slice(pos, end))
  expect(words).toEqual(['gc', '-Tail', '5', '"a b.txt"'])
})

test.each(['local', '"a b"', "'$A'", '$HOME/bin'])('a variable with the value %s is set as in Bash', (value) => {
  const set = (tool) =>
    plannedSteps({ ...call(`${withVariable('MODE', value, tool)}make`), tool })
      .at(-1)
      .variables.MODE.replace(/[{}]/g, '')
  expect(set('PowerShell')).toBe(set('Bash'))
})

const failed = (command, output) =>
  observationFrom({ ...call(command), outcome: 'FAILURE', output: `Exit code 1\n${output}` })

test.each([
  [
    'git status | head -3',
    "head: The term 'head' is not recognized as a name of a cmdlet",
    'missing-program',
    'head -3',
  ],
  [
    'sl src; gci -la',
    "Get-ChildItem: A parameter cannot be found that matches parameter name 'la'.",
    'unknown-option',
    'gci -la',
  ],
  [
    'gci; gc a.txt',
    "Get-Content: Cannot find path '/work/shop/a.txt' because it does not exist.",
    'missing-path',
    'gc a.txt',
  ],
  ['gh pr diff --stat | select -First 3; "done"', 'unknown flag: --stat\ndone', 'unknown-option', 'gh pr diff --stat'],
])('the step that failed in %s', (command, output, kind, text) => {
  const observation = failed(command, output)
  expect([observation.cause.kind, failedStep(observation)?.command.text]).toEqual([kind, text])
})

test("a check's failure is not lost in a pipe", () => {
  expect(checkOf(failed('go test ./... 2>&1 | Select-Object -Last 1', 'FAIL'))).toMatchObject({ state: 'red' })
})

test.each([
  'Set-Content .env "DB=plum-kettle"',
  '"DB=plum-kettle" | Out-File -Append .env',
  "@'\nDB=plum-kettle\n'@ > config\\.env",
])('what %j writes is not stored', (command) => {
  const stored = observationFrom({ ...call(command), outcome: 'SUCCESS' }).parameters.command
  expect(stored).toContain('.env')
  expect(stored).not.toContain('plum-kettle')
})

test.each([
  ['PowerShell', 'Bash', 'head a.txt', "head: The term 'head' is not recognized as a name of a cmdlet"],
  ['Bash', 'PowerShell', 'Get-Date', 'bash: line 1: Get-Date: command not found'],
])('a program that %s lacks is not missing in %s', async (lacks, has, command, error) => {
  const past = history()
  past.fails({ tool: lacks, parameters: { command } }, `Exit code 1\n${error}`)
  past.nextSession()
  const levelIn = (tool) => past.level({ tool, parameters: { command } })
  expect([await levelIn(lacks), await levelIn(has)]).toEqual(['MEDIUM', 'LOW'])
})

test('whatever stands in a line, a plain command on the line before it is found', () => {
  const piece = fc.constantFrom(
    ...'( ) { } @( @{ $( " \' ` | ; & && > , = $a $a.b [x] if else foreach in % ri a -r # \n'.split(' '),
  )
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 12 }), fc.constantFrom(' ', ''), (pieces, gap) => {
      expect(parse(`git reset --hard;\n${pieces.join(gap)}`).commands.map(spelled)).toContain('git reset --hard')
    }),
    { seed: 7, numRuns: 200 },
  )
})

test('a line that is nested too deeply is not passed off as read', () => {
  expect(parse(`${'a ('.repeat(100)}ri src${')'.repeat(100)}`).problem).toBe('too-deep')
})
