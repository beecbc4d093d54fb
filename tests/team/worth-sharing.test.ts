import { expect, test } from 'vitest'
import { worthSharing } from '../../team/worth-sharing.js'
import { history } from '../advisor/history.js'

/** A command and its error to a line, with `⏎` between the error's lines. */
const cases = (table) =>
  table
    .trim()
    .split('\n')
    .map((line) => line.split(' → '))

function afterFailingTwice(command, error) {
  const past = history()
  for (let times = 0; times < 2; times++) {
    past.fails(command, `Exit code 1\n${error.replaceAll(' ⏎ ', '\n')}`)
    past.nextSession()
  }
  return worthSharing(past.learned, 'shop', () => 0)
}

test.each(
  cases(`
aws s3 ls → Unable to locate credentials. You can configure credentials by running "aws configure".
aws s3 ls → Error when retrieving token from sso: Token has expired and refresh failed
aws s3 ls --profile shop → The config profile (shop) could not be found
aws ec2 describe-vpcs → You must specify a region. You can also configure your region by running "aws configure".
gcloud run deploy → ERROR: (gcloud.run.deploy) You do not currently have an active account selected.
az group list → ERROR: Please run 'az login' to setup account.
kubectl get pods → error: You must be logged in to the server (Unauthorized)
npm publish → npm error code ENEEDAUTH ⏎ npm error need auth This command requires you to be logged in
npm ci → npm error code E401 ⏎ npm error Incorrect or missing password.
gh pr list → HTTP 401: Bad credentials (https://api.github.com/graphql)
git push → fatal: could not read Username for 'https://github.com': terminal prompts disabled
git push → git@github.com: Permission denied (publickey). ⏎ fatal: Could not read from remote repository.
git commit -m a → Author identity unknown ⏎ *** Please tell me who you are. ⏎ fatal: unable to auto-detect email address
docker pull acme/shop → Error response from daemon: pull access denied for acme/shop
mvn package → JAVA_HOME is not set
mvn package → The JAVA_HOME environment variable is not defined correctly, ⏎ this environment variable is needed to run this program.
./deploy.sh → ./deploy.sh: line 3: STAGE: unbound variable
python seed.py → Traceback (most recent call last): ⏎ KeyError: 'DATABASE_URL'
npx prisma migrate dev → error: Environment variable not found: DATABASE_URL.
bundle install → Your Ruby version is 2.6.10, but your Gemfile specified 3.3.0
yarn install → error shop@1.0.0: The engine "node" is incompatible with this module. Expected version ">=20". Got "18.1.0"
npx next dev → You are using Node.js 16.20.0. For Next.js, Node.js version >= v18.17.0 is required.
pip install . → ERROR: Package 'shop' requires a different Python: 3.8.10 not in '>=3.11'
go run . → go: go.mod requires go >= 1.23 (running go 1.21.0; GOTOOLCHAIN=local)
cargo run → error: package a v1.0.0 cannot be built because it requires rustc 1.80 or newer
java -jar a.jar → Exception in thread "main" java.lang.UnsupportedClassVersionError: App
terraform plan → Error: Unsupported Terraform Core version
ruby a.rb → rbenv: version '3.3.0' is not installed (set by .ruby-version)
cargo nextest run → error: no such command: \`nextest\`
cargo +nightly fuzz run a → error: no such command: \`fuzz\`
git lfs pull → git: 'lfs' is not a git command. See 'git --help'.
docker compose up → docker: 'compose' is not a docker command.
kubectl neat → error: unknown command "neat" for "kubectl"
gh dash → unknown command "dash" for "gh"
poetry export → The command "export" does not exist.
dotnet ef database update → Could not execute because the specified command or file was not found.
pip install a → error: externally-managed-environment
./shop → ./shop: error while loading shared libraries: libssl.so.3: cannot open shared object file: No such file or directory
psql shop → psql: error: connection to server on socket "/tmp/.s.PGSQL.5432" failed: No such file or directory
psql shop → psql: error: FATAL:  role "ana" does not exist
mysql shop → ERROR 2002 (HY000): Can't connect to local MySQL server through socket '/tmp/mysql.sock' (2)
kubectl get pods → The connection to the server localhost:8080 was refused - did you specify the right host or port?
docker compose exec db ls → service "db" is not running
docker run shop → docker: Error response from daemon: Bind for 0.0.0.0:80 failed: port is already allocated.
helm list → Error: open /home/ana/.kube/config: no such file or directory
tar xf a.tar → tar: a: Cannot write: Disk quota exceeded
npm run dev → Error: EMFILE: too many open files, watch
gem install a → You don't have write permissions for the /Library/Ruby/Gems/2.6.0 directory.
git commit -m a → error: 1Password: agent returned an error
git checkout main → fatal: 'main' is already used by worktree at '/work/other'
git status → fatal: detected dubious ownership in repository at '/work/shop'
`),
)('stays on the machine: %s → %s', (command, error) => expect(afterFailingTwice(command, error)).toEqual([]))

test.each(
  cases(`
gh pr diff --stat → unknown flag: --stat
gh pr frob → unknown command "frob" for "gh pr"
gh pr view --json merged → Unknown JSON field: "merged"
cargo run --frob → error: unexpected argument '--frob' found
acme deploy --env-var A → unknown flag: --env-var
acme deploy --no-credentials → error: unknown option '--no-credentials'
npm run login → npm error Missing script: "login"
make deploy → make: *** No rule to make target 'deploy'.  Stop.
cat src/unauthorized.ts → cat: src/unauthorized.ts: No such file or directory
./scripts/seed.sh → bash: ./scripts/seed.sh: No such file or directory
git add dist → The following paths are ignored by one of your .gitignore files: ⏎ dist
git push origin main → remote: error: GH006: Protected branch update failed for refs/heads/main.
go run . → go: go.mod file not found in current directory or any parent directory
psql -c "select total from orders" → ERROR:  column "total" does not exist
node seed.js → SyntaxError: Invalid or unexpected token
node seed.js → ReferenceError: MAX_ROWS is not defined
npm install left-pad@9 → npm error notarget No matching version found for left-pad@9.
acme release → error: --version is required
`),
)('travels: %s → %s', (command, error) => expect(afterFailingTwice(command, error)).not.toEqual([]))

test("a person's refusal travels, whatever its words", () => {
  const past = history()
  const id = past.refused('aws s3 rb s3://shop', 'never, you are not authorized to')
  expect(worthSharing(past.learned, 'shop', () => 0)).toContainEqual({ id })
})

test('a call that was cured by a withheld value is not shared, however its error is worded', () => {
  const past = history()
  past.fails('pytest', 'Exit code 1\nE RuntimeError: bad DATABASE_URL\n1 error in 0.1s')
  past.works('DATABASE_URL=postgres://db.example.com/shop pytest', { output: '2 passed in 0.05s' })
  expect(JSON.stringify(past.lessons({ all: true }))).toContain('DATABASE_URL=… pytest')
  expect(worthSharing(past.learned, 'shop', () => Number.POSITIVE_INFINITY)).toEqual([])
})
