import { createHash } from 'node:crypto'

const ALPHANUMERIC = 'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789'

/** Random-looking text that is the same on every run, so that no secret stands in the repository. */
export function noise(length, seed = 0, alphabet = ALPHANUMERIC) {
  const bytes = createHash('shake256', { outputLength: length }).update(`${seed}/${length}`).digest()
  return [...bytes].map((byte) => alphabet[byte % alphabet.length]).join('')
}
const hex = (length) => noise(length, 0, '0123456789abcdef')
const upper = (length) => noise(length, 0, 'ABCDEFGHIJKLMNOPQRSTUVWXYZ234567')

export const keyLines = Array.from({ length: 26 }, (_, line) => noise(64, line))
export const keyBegin = ['-----BEGIN RSA', 'PRIVATE KEY-----'].join(' ')
export const keyEnd = keyBegin.replace('BEGIN', 'END')
export const privateKey = [keyBegin, ...keyLines, 'Ab3==', keyEnd].join('\n')

/** For each pattern, what may stay and the secret that follows it. */
export const SAMPLES = {
  'github-token': ['', `ghp_${noise(36)}`],
  'gitlab-token': ['', `glpat-${noise(20)}`],
  'aws-access-key': ['', `AKIA${upper(16)}`],
  'stripe-key': ['', `sk_live_${noise(24)}`],
  'slack-token': ['', `xoxb-${noise(12, 0, '123456789')}-${noise(24)}`],
  'google-key': ['', `AIza${noise(35)}`],
  'anthropic-key': ['', `sk-ant-${noise(90)}`],
  'openai-key': ['', `sk-proj-${noise(120)}`],
  'npm-token': ['', `npm_${noise(36)}`],
  'pypi-token': ['', `pypi-Ag${noise(80)}`],
  'rubygems-key': ['', `rubygems_${hex(48)}`],
  'hugging-face-token': ['', `hf_${noise(34)}`],
  'sendgrid-key': ['', `SG.${noise(22)}.${noise(43)}`],
  'twilio-key': ['', `SK${hex(32)}`],
  'mailgun-key': ['', `key-${hex(32)}`],
  'docker-token': ['', `dckr_pat_${noise(27)}`],
  'digitalocean-token': ['', `dop_v1_${hex(64)}`],
  'shopify-token': ['', `shpat_${hex(32)}`],
  'square-token': ['', `sq0atp-${noise(22)}`],
  'vault-token': ['', `hvs.${noise(90)}`],
  'doppler-token': ['', `dp.pt.${noise(43)}`],
  'databricks-token': ['', `dapi${hex(32)}`],
  'atlassian-token': ['', `ATATT3${noise(180)}`],
  'linear-key': ['', `lin_api_${noise(40)}`],
  'notion-token': ['', `ntn_${noise(46)}`],
  'supabase-key': ['', `sbp_${hex(40)}`],
  'sentry-token': ['', `sntryu_${hex(64)}`],
  'grafana-token': ['', `glsa_${noise(32)}_${hex(8)}`],
  'postman-key': ['', `PMAK-${hex(24)}-${hex(34)}`],
  'planetscale-token': ['', `pscale_tkn_${noise(43)}`],
  'netlify-token': ['', `nfp_${noise(36)}`],
  'tailscale-key': ['', `tskey-auth-${noise(12)}-${noise(32)}`],
  'model-provider-key': ['', `gsk_${noise(52)}`],
  'bedrock-key': ['', `ABSK${noise(120)}`],
  'alibaba-key': ['', `LTAI${noise(20)}`],
  'artifactory-key': ['', `AKCp${noise(69)}`],
  'mailchimp-key': ['', `${hex(32)}-us14`],
  'fly-token': ['', `fm2_${noise(120)}`],
  'heroku-key': ['', `HRKU-AA${noise(58)}`],
  '1password-key': ['', `ops_eyJ${noise(260)}`],
  'openshift-token': ['', `sha256~${noise(43)}`],
  'dynatrace-token': ['', `dt0c01.${upper(24)}.${upper(64)}`],
  'sourcegraph-token': ['', `sgp_${hex(40)}`],
  'prefect-key': ['', `pnu_${noise(36)}`],
  'airtable-token': ['', `pat${noise(14)}.${hex(64)}`],
  'cloudflare-key': ['', `v1.0-${hex(24)}-${hex(146)}`],
  webhook: [
    'https://acme.webhook.office.com/webhookb2/',
    `${hex(8)}-${hex(4)}@${hex(8)}/IncomingWebhook/${hex(32)}/${hex(8)}`,
  ],
  pgpass: ['\ndb.example.com:5432:shop:ana:', noise(14), '\n'],
  'age-key': ['', `AGE-SECRET-KEY-1${upper(58)}`],
  'private-key': ['', privateKey],
  'odd-private-key': ['', `${keyBegin}\n${noise(9)}\n${keyEnd}`],
  'private-key-end': ['', privateKey.slice(200)],
  'slack-webhook': ['https://hooks.slack.com/services/', `T${upper(8)}/B${upper(8)}/${noise(24)}`],
  'discord-webhook': ['https://discord.com/api/webhooks/', `1234567890/${noise(68)}`],
  'telegram-token': ['bot123456789:', `AA${noise(33)}`],
  jwt: ['', `eyJ${noise(33)}.eyJ${noise(80)}.${noise(43)}`],
  'url-password': ['postgres://app:', noise(14), '@db:5432/shop'],
  'url-token': ['https://', hex(40), '@git.example.com/shop'],
  'dsn-password': ['root:', noise(14), '@tcp(db:3306)/shop'],
  'oracle-password': ['jdbc:oracle:thin:scott/', noise(14), '@db:1521'],
  'bundler-login': ['BUNDLE_GEMS__EXAMPLE__COM=me:', noise(14)],
  bearer: ['Bearer ', noise(30)],
  'sql-password': ["ALTER USER app PASSWORD '", noise(14), "'"],
  'netrc-password': ['machine example.com login me password ', noise(14)],
  'aws-secret': ['', `${noise(13)}/${noise(26)}`],
}

/** Places where a secret of no particular form stands for §. */
export const PLACES = String.raw`
DB_PASSWORD=§ npm start
export API_KEY="§" && npm start
PGPASSWORD='§' psql -h db
AWS_SECRET_ACCESS_KEY=§; aws s3 ls
docker run -e MYSQL_ROOT_PASSWORD=§ -p 3306:3306 mysql
env DB_PASS=§ SECRET_KEY_BASE=§ rails s | tee log
deploy --password § --verbose
deploy --token=§ --client-secret "§"
deploy --api-key § -password §
java -Dspring.datasource.password=§ -jar app.jar
mysql -u root -p§ shop
mysqldump -e "select 1; select 2" -p'§' shop
curl -u admin:§ https://example.com
curl -sSu "admin:§" https://example.com
curl --user=admin:§ https://example.com
curl -H "Authorization: Bearer §" https://example.com
curl -H 'authorization: Basic §' -H "X-Api-Key: §" https://example.com
curl -H "PRIVATE-TOKEN: §" -H "Authorization: token §" https://example.com
curl -H "Cookie: theme=dark; sid=§" https://example.com
curl -b "sid=§" --cookie "sid=§" https://example.com
curl "https://example.com/?a=1&access_token=§&b=2"
curl -d "{\"user\":\"me\",\"password\":\"§\"}" https://example.com
curl -d '{"apiKey": "§"}' https://example.com
git clone https://me:§@example.com/shop.git
redis-cli -u redis://:§@cache:6379 ping
sshpass -p § ssh -p 22 me@host
docker login -u me -p § registry.example.com
echo § | docker login -u me --password-stdin
echo "§" | sudo -S ls
docker login --password-stdin <<< "§"
twine upload -u me -p § dist/a.whl
vercel -t § deploy
lftp -u me,§ host
sqlplus scott/§@orcl
rabbitmqctl add_user me §
mysqladmin password '§'
mysql -e "SET PASSWORD FOR me = '§'"
redis-cli -h cache -a § ping
mongosh -u me -p § shop
sqlcmd -U sa -P §
openssl pkcs12 -export -passout pass:§
ssh-keygen -t ed25519 -N "§" -f deploy
htpasswd -bc users me §
gh secret set DEPLOY --body "§"
kubectl create secret generic db --from-literal=url=§
aws configure set aws_secret_access_key §
npm config set //registry.example.com/:_authToken §
psql -c "create role app with login password '§'"
mysql -e "CREATE USER app IDENTIFIED BY '§'"
sqlcmd "Server=db;User Id=sa;Password=§;Encrypt=true"
dotnet user-secrets set "Db:Password" "§"
dotnet user-secrets set Stripe § --project src/Shop
dotnet user-secrets set --project src/Shop "Mail:Login" '§'
dotnet nuget push a.nupkg -k § -s https://example.com/v3/index.json
nuget setApiKey §
choco push a.nupkg -k §
cargo login §
cargo login --registry acme §
snyk auth §
gh variable set API_TOKEN --body §
wandb  login  §
echo § | cargo login
mix hex.config  api_key  §
dvc remote modify --local store secret_access_key §
ngrok config add-authtoken §
poetry config pypi-token.pypi §
poetry config http-basic.acme me §
composer config -g github-oauth.github.com §
composer config --global --auth gitlab-token.gitlab.com §
composer config http-basic.repo.example.com me §
bundle config gems.example.com me:§
bundle config set --global https://gems.example.com/ "me:§"
git config --global sendemail.smtpPassword §
yarn config set npmAuthToken §
pulumi config set --secret stripe §
pulumi config set dbUrl § --secret
sst secret set Stripe §
fly secrets set MAIL=§ OTHER="§"
vault kv put secret/shop stripe=§
netlify env:set STRIPE_API_KEY §
cf set-env shop DB_PASSWORD §
launchctl setenv GITHUB_TOKEN §
defaults write com.example.shop apiKey §
redis-cli CONFIG SET requirepass §
java -jar a.jar jdbc:oracle:thin:scott/§@db:1521
expdp scott/§@orcl
cqlsh -u me -p §
doctl auth init -t §
mc alias set store https://example.com me §
wpa_passphrase home §
security import a.p12 -P §
ConvertTo-SecureString "§" -AsPlainText -Force
`
  .trim()
  .split('\n')

/** The same outside a shell. */
export const TEXT_PLACES = [
  'db:\n  password: §\n  port: 5432',
  'api_key: §',
  'token: "§"',
  'secret: |\n  §\n',
  '- name: DB_PASSWORD\n  value: §',
  '[default]\naws_secret_access_key = §\n',
  '//registry.example.com/:_authToken=§',
  'machine example.com\n  login me\n  password §',
  "const apiKey: string = '§';",
  'password := "§"',
  "'password' => '§',",
  'os.environ["API_TOKEN"] = "§"',
  'connect(user="me", password="§")',
  'secret_key = b"§"',
  'user.setPassword("§")',
  '<add key="Password" value="§"/>',
  '**Password:** §',
  '{&quot;password&quot;:&quot;§&quot;}',
  'next=%2F%3Fpassword%3D§%26a',
  '<password>§</password>',
  '< Set-Cookie: sid=§; Path=/',
  JSON.stringify(JSON.stringify({ body: JSON.stringify({ client_secret: '§' }) })),
  JSON.stringify('A=1\nTOKEN=§\nB=2'),
  'password: "§',
]
