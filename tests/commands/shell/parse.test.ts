// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these strings are shell source
import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { MAX_COMMAND_LENGTH, parseShell } from '../../../commands/shell/parse.js'

const spelled = ({ program, argv }) => [program, ...argv.map(({ value }) => value)].join(' ')
const runs = (source) => parseShell(source).commands.map(spelled)
const last = (source) => parseShell(source).commands.at(-1)

describe('what a line runs', () => {
  it.each([
    'make all',
    '/usr/bin/make all',
    '\\make all',
    `m"ak"e 'all'`,
    "$'\\x6dake' all",
    'A=1 sudo -nu root env -i B=2 nice -n 5 timeout -s KILL 3 make all',
    'env -S "make all"',
    'env - make all',
    'busybox make all',
    'flock /tmp/lock make all',
    'flock /tmp/lock -c "make all"',
    'bash -euo pipefail -c "make all"',
    'sh -lc \'zsh -c "make all"\'',
    'bash -c \'make "$1"\' _ all',
    "T=all bash -c 'make $T'",
    'eval make all',
    'sudo -i make all',
    "sudo -s 'make all'",
    'sudo su - <<EOF\nmake all\nEOF',
    'make${IFS}all',
    'parallel make ::: all',
    'echo all | while read -r t; do make "$t"; done',
    'f() { make "$1"; f "$1"; }; f all',
    'alias m=make; m all',
    'git -c alias.m="!make" m all',
    'su dev -c "make all"',
    'trap "make all" EXIT',
    'watch -n 5 make all',
    'echo "$(make all)"',
    'echo `make all`',
    'cat <(make all)',
    'echo ${X:-$(make all)}',
    'cat <<EOF\n$(make all)\nEOF',
    'echo "make all" | sh',
    'printf "%s\\n" "cd x" "make all" | sudo bash -s',
    'cat <<EOF | tee log | bash\nmake all\nEOF',
    'bash <<< "make all"',
    'echo bWFrZSBhbGw= | base64 -d | sh',
    'bash <(echo make all)',
    "cat > go.sh <<'EOF'\nmake all\nEOF\nbash ./go.sh",
    'echo all | xargs make',
    'echo all | xargs -I% make %',
    'find . -name x -exec make all \\;',
    'git submodule foreach --recursive make all',
    'git rebase -x "make all" main',
    'P=make; T=all; $P "${T}"',
    'export C="make all" && $C',
    'C=(make all); "${C[@]}"',
    '$(which make) all',
    'for t in all; do make $t; done',
    '{make,all}',
    'if true; then (f() { ! make all; }); fi',
    'case x in x) time make all;; esac',
    'ssh -p 22 box make all',
    'ssh box <<EOF\nmake all\nEOF',
    'docker exec -u root box sh -c "make all"',
    'kubectl exec pod -- make all',
  ])('%j runs make all', (source) => expect(runs(source)).toContain('make all'))

  it.each([
    'echo make all',
    "echo '$(make all)'",
    'git commit -m "make all"',
    "cat <<'EOF'\n$(make all)\nEOF",
    'cat > go.sh <<EOF\nmake all\nEOF',
    '# make all',
    'command -v make all',
    'bash build.sh -c "make all"',
    'echo "make all" | bash build.sh',
    'bash -n -c "make all"',
    '(P=make); $P all',
  ])('%j does not', (source) => expect(runs(source)).not.toContain('make all'))
})

describe('what a command is given', () => {
  it.each([
    ['ls ~ ~/a "~" $HOME \'$HOME\'', 'ls ${HOME} ${HOME}/a ~ ${HOME} $HOME'],
    ['ls /{a,b{1,2}}/c', 'ls /a/c /b1/c /b2/c'],
    ['cd src; ls "$PWD" $(pwd)', 'ls ${PWD}/src ${PWD}/src'],
    ['D=$(mktemp -d); ls $D/x', 'ls ${TMPDIR}/mktemp/x'],
    ['ls $(git rev-parse --show-toplevel) $(date) ${X:-out}', 'ls ${GIT_TOPLEVEL} ${?} out'],
    ['find . -exec ls {} +', 'ls ${FED_NAME}'],
  ])('%j', (source, expected) => expect(spelled(last(source))).toBe(expected))

  it('keeps the arguments as written too', () => {
    expect(last('D=src; sudo ls "$D"/*').args).toEqual([{ value: '$D/*', text: '"$D"/*', glob: true, dynamic: true }])
  })

  it.each([
    ['cd a && cd b; ls', '${PWD}/a/b'],
    ['(cd a); ls', '${PWD}'],
    ['cd /a; cd b; cd -; ls', '/a'],
    ['pushd a; popd; ls', '${PWD}'],
    ['cd; ls', '${HOME}'],
    ['env -C /a ls', '/a'],
  ])('%j ends in %s', (source, workdir) => expect(last(source).workdir).toBe(workdir))

  it('hands the redirects of a compound command to those inside it only', () => {
    const { commands } = parseShell('F=out; { a; b; } > $F; c')
    expect(commands.map(({ redirects }) => redirects[0]?.resolved.value)).toEqual([undefined, 'out', 'out', undefined])
  })

  it('hands stdin through a container', () => {
    expect(last('docker exec -i db psql <<< "select 1"')).toMatchObject({ stdin: 'select 1', remote: true })
  })
})

describe('limits', () => {
  it.each([
    ['length', 'x'.repeat(MAX_COMMAND_LENGTH + 1)],
    ['commands', 'a;'.repeat(100_000)],
    ['substitutions', `${'$('.repeat(5000)}a${')'.repeat(5000)}`],
    ['quoted substitutions', `${'a "$('.repeat(100_000)}a${')"'.repeat(100_000)}`],
    ['subshells', `${'( '.repeat(50_000)}a${' )'.repeat(50_000)}`],
    ['groups', `${'{ '.repeat(50_000)}a${'; }'.repeat(50_000)}`],
    ['wrappers', `${'sudo '.repeat(100_000)}a`],
    ['evals', `${'eval '.repeat(100_000)}a`],
    ['folders', 'cd a;'.repeat(5000)],
    ['a script that runs itself', 'echo "sh a.sh; sh a.sh" > a.sh; sh a.sh'],
    ['expansions', `A=${'x'.repeat(50_000)}; echo ${'$A '.repeat(50_000)}`],
  ])('refuses too many %s', (_, source) => expect(parseShell(source).problem).toMatch(/^too-/))

  it('reads a large heredoc, and what follows it', () => {
    const script = parseShell(`cat > f <<EOF\n${'a line of text\n'.repeat(50_000)}EOF\nmake all`)
    expect([script.problem, spelled(script.commands.at(-1))]).toEqual([undefined, 'make all'])
  })
})

describe('properties', () => {
  const seeded = { seed: 4, numRuns: 1000 }
  const quote = (text) => `'${text.replaceAll("'", "'\\''")}'`
  const pieces = `$( ) ( \` ' " \\ { } , \${ $(( [[ ]] << <<< EOF | && ; > & * ~ = $A A=1 -c -I sh eval xargs env -S find -exec cd for in do done echo printf %s`
  const soup = fc
    .array(fc.constantFrom(...pieces.split(' '), ' ', ' ', '\n'), { maxLength: 40 })
    .map((all) => all.join(''))

  it('finds nothing too deep or too large in a short line, however broken', () => {
    fc.assert(
      fc.property(fc.oneof(soup, fc.string({ unit: 'binary' })), (source) => !/^too-/.test(parseShell(source).problem)),
      { ...seeded, numRuns: 5000 },
    )
  })

  it('reads quoted text as one argument, and runs none of it', () => {
    fc.assert(
      fc.property(soup, (text) => void expect(runs(`say ${quote(text)}`)).toEqual([`say ${text}`])),
      seeded,
    )
  })

  it('finds a command under any stack of disguises', () => {
    const disguise = fc.constantFrom(
      (line) => `sudo bash -c ${quote(line)}`,
      (line) => `eval ${quote(line)}`,
      (line) => `say "$( ${line} )"`,
      (line) => `true && { ${line}; } > log`,
      (line) => `env A=1 sh <<< ${quote(line)}`,
      (line) => `find . -exec sh -c ${quote(line)} \\;`,
    )
    fc.assert(
      fc.property(fc.array(disguise, { maxLength: 5 }), (layers) =>
        runs(layers.reduce((line, wrap) => wrap(line), 'make all')).includes('make all'),
      ),
      seeded,
    )
  })
})
