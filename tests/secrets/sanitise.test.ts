import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { parseShell } from '../../commands/shell/parse.js'
import { REDACTED } from '../../secrets/redact.js'
import { sanitiseCall, sanitiseReport } from '../../secrets/sanitise.js'
import { isCredentialFile } from '../../toolcall/credential-files.js'
import { keyLines, noise, PLACES, privateKey, SAMPLES, TEXT_PLACES } from './fake-secrets.js'

const secret = `a7${noise(18)}`
const token = SAMPLES['github-token'][1]
const filler = (length) => 'some ordinary words\n'.repeat(length / 20 + 1).slice(0, length)
const report = (tool, parameters, output = '', outcome = 'SUCCESS') =>
  sanitiseReport({ tool, parameters, output, outcome })
const shell = (command, output, outcome) => report('Bash', { command }, output, outcome)

describe('secrets', () => {
  test('leave every field', () => {
    const clean = sanitiseReport({
      tool: 'mcp__db__query',
      parameters: { nested: [{ note: token }], [token]: 1 },
      project: `https://me:${token}@example.com/shop`,
      context: { instructions: [token], pressure_level: 'HIGH' },
      outcome: 'REFUSED',
      error: `use ${token}`,
      lessons_learned: token,
      services_invoked: [token],
      advice: { level: 'HIGH', text: token },
    })
    expect(JSON.stringify(clean)).not.toContain(token.slice(4))
    expect(clean).toMatchObject({ output: `use ${REDACTED}`, context: { pressure_level: 'HIGH' } })
    expect(clean).not.toHaveProperty('error')
  })

  test.each([
    { connection: { password: secret } },
    { headers: { Authorization: `Bearer ${secret}`, Cookie: `sid=${secret}` } },
    { credentials: { anything: [secret] } },
    { env: [{ name: 'API_KEY', value: secret }] },
    { args: ['--password', secret] },
    { element: 'Password field', text: secret },
    { first: `try ${secret}`, apiKey: secret },
  ])('are known by their key, and followed into the output: %j', (parameters) => {
    expect(JSON.stringify(report('mcp__a__b', parameters, `bad login ${secret}`, 'FAILURE'))).not.toContain(secret)
  })

  test('harmless keys keep their values', () => {
    const parameters = { key: 'Enter', max_tokens: 100, pageToken: secret, token: '$TOKEN', password_required: true }
    expect(report('mcp__a__b', parameters).parameters).toEqual(parameters)
  })

  test.each(PLACES)('are followed from %s to where they stand bare', (place) => {
    const parameters = { description: `try ${secret}`, command: place.replaceAll('§', secret) }
    expect(JSON.stringify(report('Bash', parameters, `rejected ${secret}`))).not.toContain(secret)
  })

  test('a password that is a common word is not followed', () => {
    expect(shell('PGPASSWORD=postgres psql -U postgres').parameters.command).toBe(
      `PGPASSWORD=${REDACTED} psql -U postgres`,
    )
  })

  test('colours do not hide one', () => {
    expect(shell('jq -C . a', `\x1b[34m"password"\x1b[0m: \x1b[32m"${secret}"\x1b[0m`).output).not.toContain(secret)
  })
})

describe('credential files', () => {
  const content = `# staging\nPLAIN=${secret}\n${secret}\nNOTE=error ${secret}`

  test.each(
    `.env /a/.env.local prod.env .env* C:\\a\\.env ~/.ssh/id_rsa ~/.ssh/deploy tls.key key.pem ~/.aws/credentials .npmrc`.split(
      ' ',
    ),
  )('%s is one', (path) => expect(isCredentialFile(path)).toBe(true))

  test.each(
    `.env.example .env.local.sample src/env.ts process.env id_rsa.pub ~/.ssh/config ca.pem .environment secrets.ts`.split(
      ' ',
    ),
  )('%s is not', (path) => expect(isCredentialFile(path)).toBe(false))

  test.each([
    'cat .env',
    'cd app && sudo head -5 "config/.env.local" | sort',
    'grep -i plain .env',
    'cut -d= -f2 < .env',
    'ssh host "cat /srv/.env"',
    'git show HEAD:.env',
    'echo $(cat .env)',
    `python3 -c "print(open('.env').read())"`,
    `python3 -c "print(open('.env').read()); open('log', 'w')"`,
    'grep -r PLAIN --include=.env .',
    'pnpm dlx wrangler auth token',
    'for f in .env .env.local; do cat $f; done',
    'F=.env; cat "$F"',
    'cd ~/.aws && cat credentials',
    'source .env && env | grep PLAIN',
    '. ./.env; echo $PLAIN',
    'gh auth token',
    'echo $API_TOKEN',
    'printenv DB_PASSWORD',
    'terraform output -raw db_password',
    'terraform -chdir=infra output -json',
    'pulumi stack output dbPassword',
    'pulumi config --show-secrets',
    'aws configure get aws_secret_access_key',
    'aws ecr get-login-password',
    'az keyvault secret show --name db',
    'az acr credential show -n shop',
    'az ad sp create-for-rbac --query password -o tsv',
    'heroku config:get SECRET_KEY_BASE -a shop',
    'heroku auth:token',
    'fly auth token',
    'npx wrangler auth token',
    'jq .smtp.pass config.json',
    'npm config get //registry.example.com/:_authToken',
    'git config --get github.token',
    'kubectl create token deployer',
    'kubectl get secret/db -o yaml',
    'kubectl config view --raw',
    'doppler secrets get STRIPE --plain',
    'dotnet user-secrets list',
    'bin/rails credentials:show',
    'bundle exec rails secret',
    'sops -d prod.yaml',
    'op item get db --reveal',
    'curl -s https://example.com/session | jq -r .access_token',
  ])('%s keeps no output', (command) => {
    expect(shell(command, content)).toMatchObject({ parameters: { command }, output: REDACTED })
    expect(shell(command, `Exit code 1\n${content}`, 'FAILURE').output).toBe(`Exit code 1\n${REDACTED}`)
  })

  test.each([
    'ls -l .env',
    'cp .env .env.old && npm test',
    'grep .env .gitignore',
    'export $(cat .env | xargs) && npm test',
    'cat .env.example',
    'terraform output -raw db_host',
    'terraform plan',
    'npm view jsonwebtoken',
    'pip show tiktoken',
    'go get example.com/auth/token',
    'git show origin/reset-password',
    'git config credential.helper',
    'gh pr view fix-token',
    'gh auth status',
    'grep -rn get token',
    'kubectl get secrets',
    'kubectl create secret generic db-password --from-file=a',
    'poetry config pypi-token.pypi "$A"',
    'heroku config:get PASSWORD_MIN_LENGTH',
    'jq .usage.input_tokens a.json',
    'jq .summary.pass results.json',
    'npx vitest run auth password',
    'cargo test auth token',
    'python -m pytest auth token',
    'du -sh config secrets',
    'nest generate service token',
    'bin/rails generate model token',
    'export A=$(terraform output -raw db_password) && npm test',
    'source .env && npm test; echo $?',
    'cd ~/.ssh && cat config',
    'cd ~/.ssh && head -n 5 known_hosts',
  ])('%s keeps its output', (command) => expect(shell(command, 'all well').output).toBe('all well'))

  test.each([
    ['Read', { file_path: '/a/.env' }],
    ['Grep', { pattern: 'PLAIN', path: '/a/.env' }],
    ['mcp__files__read_many', { paths: ['/a/b', '/a/.env'] }],
    ['Write', { file_path: '/a/.env', content }],
    ['Edit', { file_path: '/a/.env', old_string: content, new_string: secret }],
    ['MultiEdit', { file_path: '/a/.env', edits: [{ old_string: secret, new_string: '' }] }],
    ['mcp__files__write', { path: '/a/.env', content }],
    ['Bash', { command: `cat > .env <<'END'\n${content}\nEND\ncat .env` }],
    ['Bash', { command: `echo "PLAIN=${secret}" >> .env && cat .env` }],
    ['Bash', { command: `printf '%s\\n' PLAIN=${secret} | tee -a .env` }],
    ['Bash', { command: `sed -i 's/PLAIN=.*/PLAIN=${secret}/' .env` }],
  ])('%s %j keeps no content', (tool, parameters) => {
    for (const outcome of ['SUCCESS', 'FAILURE']) {
      const clean = report(tool, parameters, content, outcome)
      expect(JSON.stringify(clean)).not.toContain(secret)
      expect(JSON.stringify(clean.parameters)).toContain('.env')
      expect(sanitiseReport(clean)).toEqual(clean)
    }
  })

  test('a search or a diff of a folder keeps no line of one', () => {
    const found = `app/.env:2:PLAIN=${secret}\n.env-3-B=${secret}\n.env:C=${secret}\nsrc/a.ts:1:PLAIN`
    const diff = `diff --git a/.env b/.env\n+PLAIN=${secret}\ndiff --git a/b b/b\n+PLAIN`
    for (const output of [found, diff]) expect(shell('look', output).output).toMatch(/^(?!.*a7).*PLAIN$/s)
  })

  test.each([
    ['Read', { file_path: '.env' }, 'File does not exist.'],
    ['Read', { file_path: '.env' }, 'EACCES: permission denied, open .env'],
    ['Bash', { command: 'cat .env' }, 'Exit code 1\ncat: .env: No such file or directory'],
    ['Bash', { command: 'cat .env' }, "The user doesn't want to proceed. The user said:\nleave that alone"],
  ])('a failed %s keeps its error', (tool, parameters, error) => {
    expect(report(tool, parameters, error, 'FAILURE').output).toBe(error)
  })
})

describe('size', () => {
  test('output keeps its ends, its start or nothing', () => {
    const output = `first ${filler(5_000_000)} last`
    expect(shell('make', output).output).toMatch(/^first .{1990,2048} last$/s)
    expect(report('WebFetch', {}, output, 'FAILURE').output).toMatch(/^first .{1990,2048} last$/s)
    expect(report('WebFetch', {}, output).output).toMatch(/^first .{190,210}$/s)
    expect(report('Read', { file_path: 'a.ts' }, output).output).toBe('')
  })

  test.each([1000, 5_000_000])('texts of %i characters stay equal or different', (length) => {
    const [a, b] = ['a', 'b'].map((middle) => filler(length / 2) + middle + filler(length / 2))
    const edit = report('Edit', { old_string: a, new_string: b }).parameters
    const inverse = report('Edit', { old_string: b, new_string: a }).parameters
    expect(edit.old_string).not.toBe(edit.new_string)
    expect(edit).toEqual({ old_string: inverse.new_string, new_string: inverse.old_string })
    expect(edit.old_string.length).toBeLessThanOrEqual(300)
  })

  test.each([
    `cat > a.txt <<'END'\n${filler(9000)}\nEND`,
    `cat > a.txt <<'END'\n${filler(900_000)}\nEND`,
    `git commit -m "$(cat <<'END'\n${filler(9000)}\nEND\n)"`,
    `python3 -c "${filler(9000)}"`,
  ])('a long command keeps the programs it runs (%#)', (long) => {
    const command = `cd app && ${long}\nnpm test && git push`
    const kept = shell(command).parameters.command
    const programs = (line) => parseShell(line).commands.map(({ program }) => program)
    expect(kept.length).toBeLessThanOrEqual(4000)
    expect(programs(kept)).toEqual(programs(command))
  })

  test('any shape is bounded, and keeps its path', () => {
    const wide = (value) => Object.fromEntries(Array.from({ length: 100 }, (_, index) => [`field${index}`, value]))
    const deep = Array.from({ length: 50_000 }).reduce((inner) => ({ inner }), {})
    const parameters = { deep, list: Array(10_000).fill(filler(500)), ...wide(wide(filler(500))), file_path: '/a/b' }
    const clean = report('mcp__a__b', parameters)
    expect(JSON.stringify(clean.parameters).length).toBeLessThan(10_000)
    expect(clean.parameters.file_path).toBe('/a/b')
    expect(sanitiseReport(clean)).toEqual(clean)
  })
})

describe('properties', () => {
  const seeded = { seed: 20260302, numRuns: 250 }
  const planted = fc.constantFrom(
    [token, [token.slice(4)]],
    [privateKey, keyLines],
    [SAMPLES.jwt[1], [SAMPLES.jwt[1]]],
    ...[...PLACES, ...TEXT_PLACES].map((place) => [place.replaceAll('§', secret), [secret]]),
  )
  const nearACut = fc
    .tuple(fc.constantFrom(0, 200, 284, 1016, 2000, 4000, 8192, 16_384, 40_000), fc.nat(150))
    .map(([cut, offset]) => filler(Math.max(0, cut - offset)))

  test('no piece of a secret survives, wherever the text is cut', () => {
    const property = fc.property(nearACut, planted, nearACut, (before, [text, secrets], after) => {
      const long = `${before}\n${text}\n${after}`
      const stored = JSON.stringify([shell(long), shell('run', long), report('Write', { content: long }, long)])
      for (const value of secrets)
        for (const end of [value.slice(0, 7), value.slice(-7)]) expect(stored).not.toContain(end)
    })
    fc.assert(property, seeded)
  })

  test('sanitising twice changes nothing, and a call reads the same before and after it ran', () => {
    const text = fc.tuple(nearACut, planted, fc.string(), nearACut).map(([a, [b], c, d]) => a + b + c + d)
    const call = fc.record({
      tool: fc.constantFrom('Bash', 'Edit', 'Read', 'mcp__a__b'),
      parameters: fc.record({ command: text, file_path: fc.constantFrom('a.ts', '.env'), other: fc.jsonValue(), text }),
      outcome: fc.constantFrom('SUCCESS', 'FAILURE'),
      output: text,
    })
    const property = fc.property(call, (raw) => {
      const once = sanitiseReport(raw)
      expect(sanitiseReport(once)).toEqual(once)
      expect(sanitiseCall(raw).parameters).toEqual(once.parameters)
    })
    fc.assert(property, seeded)
  })
})

describe('a plain value', () => {
  test.each([
    ['vercel env add DB production <<< plum', `vercel env add DB production <<< ${REDACTED}`],
    ['vercel env add DB plum <<< plum', `vercel env add DB plum <<< ${REDACTED}`],
    ['vercel env add DB <<< "pl\\"um" && ls', `vercel env add DB <<< ${REDACTED} && ls`],
    ['echo -n plum | npx wrangler secret put DB', `echo -n ${REDACTED} | npx wrangler secret put DB`],
    ['gh secret set DB <<EOF\nplum\nEOF', `gh secret set DB <<EOF\n${REDACTED}\nEOF`],
    ['echo plum | gcloud secrets versions add db', `echo ${REDACTED} | gcloud secrets versions add db`],
    ['echo plum | pass insert -e db', `echo ${REDACTED} | pass insert -e db`],
    ['echo plum | vercel env add DB', `echo ${REDACTED} | vercel env add DB`],
    ['cat <<EOF | vercel env add DB\nplum\nEOF', `cat <<EOF | vercel env add DB\n${REDACTED}\nEOF`],
    ['printf %s "$DB" | vercel env add DB'],
    ['vercel env add DB <<< "$DB"'],
    ['cat value.txt | vercel env add DB'],
    ['echo y | vercel env rm DB'],
    ['echo plum | grep "env add"'],
  ])('fed to a command is dropped if that stores secrets: %s', (command, kept = command) => {
    expect(shell(command).parameters.command).toBe(kept)
    expect(shell(kept).parameters.command).toBe(kept)
  })

  test.each([
    ['api/.env\n1:DB=plum\n2-B=pear\n\na.js\n3:DB', `api/.env\n${REDACTED}\n\na.js\n3:DB`],
    ['a.js\nDB\n\n.env.local\r\nDB=plum', `a.js\nDB\n\n.env.local\r\n${REDACTED}`],
    ['.env.example\n1:DB=plum'],
    ['.env\nREADME.md\nsrc'],
  ])('under a heading is dropped if that names a credential file: %j', (output, kept = output) =>
    expect(shell('rg --heading --hidden DB', output).output).toBe(kept),
  )
})
