export interface SecretPattern {
  kind: string
  /** The secret is the group named `secret`, or else the whole match. */
  pattern: RegExp
  /** Known by its own form, rather than by the name or place it stands in. */
  certain: boolean
}

/** Tokens that their issuer marks with a prefix. The lengths are generous, as a token may have been cut short. */
const TOKENS: Record<string, RegExp> = {
  'github-token': /gh[pousr]_[A-Za-z0-9]{16,}|github_pat_\w{20,}/,
  'gitlab-token':
    /gl(?:pat|dt|rt|ptt|cbt|oas|soat|agent|ft|ffct|imt)-[\w-]{16,}(?:\.\w{2}\.\w{6,})?|GR1348941[\w-]{20,}/,
  'aws-access-key': /(?:AKIA|ASIA|ABIA|ACCA)[A-Z0-9]{16,}/,
  'stripe-key': /[sr]k_(?:live|test|prod)_[A-Za-z0-9]{10,}|whsec_[A-Za-z0-9+/=]{16,}/,
  'slack-token': /(?:xox[abcdeoprs]|xapp)-\d[A-Za-z0-9-]{9,}/,
  'google-key': /AIza[\w-]{28,}|GOCSPX-[\w-]{20,}|ya29\.[\w.-]{20,}|1\/\/0[\w-]{40,}/,
  'anthropic-key': /sk-ant-[\w-]{16,}/,
  'openai-key': /sk-(?:(?:proj|svcacct|admin|or-v1)-[\w-]{16,}|[A-Za-z0-9]{20}[\w-]*)/,
  'npm-token': /npm_[A-Za-z0-9]{28,}/,
  'pypi-token': /pypi-Ag[\w-]{28,}/,
  'rubygems-key': /rubygems_[a-f0-9]{32,}/,
  'hugging-face-token': /(?:hf|api_org)_[A-Za-z0-9]{28,}/,
  'sendgrid-key': /SG\.[\w-]{16,}\.[\w-]{16,}/,
  'twilio-key': /SK[a-f0-9]{32}\b/,
  'mailgun-key': /key-[a-f0-9]{32}\b/,
  'docker-token': /dckr_[po]at_[\w-]{20,}/,
  'digitalocean-token': /do[opr]_v1_[a-f0-9]{32,}/,
  'shopify-token': /shp(?:at|ca|pa|ss)_[A-Fa-f0-9]{28,}/,
  'square-token': /sq0(?:atp|csp)-[\w-]{20,}/,
  'vault-token': /hv[sbr]\.[\w-]{24,}/,
  'doppler-token': /dp\.(?:pt|st|sa|ct)\.[\w.-]{30,}/,
  'databricks-token': /dapi[a-f0-9]{32}/,
  'atlassian-token': /ATATT3[\w=-]{30,}/,
  'linear-key': /lin_(?:api|oauth)_[A-Za-z0-9]{28,}/,
  'notion-token': /ntn_[A-Za-z0-9]{36,}|secret_[A-Za-z0-9]{43}\b/,
  'supabase-key': /sbp_[a-f0-9]{36,}|sb_secret_[\w-]{20,}/,
  'sentry-token': /sntry[su]_[\w+/=]{30,}/,
  'grafana-token': /(?:gl(?:sa|c)_|eyJrIjoi)[A-Za-z0-9+/=]{30}[\w+/=]*/,
  'postman-key': /PMAK-[A-Fa-f0-9-]{40,}/,
  'planetscale-token': /pscale_(?:tkn|pw|oauth)_[\w.-]{28,}/,
  'netlify-token': /nfp_[A-Za-z0-9]{30,}/,
  'tailscale-key': /tskey-[a-z]+-[A-Za-z0-9-]{20,}/,
  'model-provider-key': /(?:gsk_|xai-|pplx-|r8_)[A-Za-z0-9]{32,}/,
  'bedrock-key': /ABSK[A-Za-z0-9+/]{100,}=*/,
  'alibaba-key': /LTAI[A-Za-z0-9]{12,}/,
  'artifactory-key': /AKCp[A-Za-z0-9]{60,}/,
  'mailchimp-key': /[a-f0-9]{32}-us\d{1,2}\b/,
  'fly-token': /fm[12][ar]?_[\w+/]{100,}=*/,
  'heroku-key': /HRKU-[\w-]{36,}/,
  '1password-key': /ops_eyJ[\w+/]{100,}=*|A3-[A-Z0-9]{6}(?:-[A-Z0-9]{5,11}){4,5}/,
  'openshift-token': /sha256~[\w-]{43}/,
  'dynatrace-token': /dt0[a-z]\d\d\.[A-Z0-9]{8,24}\.[A-Z0-9]{64}/,
  'sourcegraph-token': /sgp_(?:\w{1,16}_)?[a-f0-9]{40}/,
  'prefect-key': /pn[ub]_[A-Za-z0-9]{36}/,
  'airtable-token': /pat[A-Za-z0-9]{14}\.[a-f0-9]{64}/,
  'cloudflare-key': /v1\.0-[a-f0-9]{24}-[a-f0-9]{100,}/,
  'age-key': /AGE-SECRET-KEY-1[A-Z0-9]{40,}/,
}

/** The start of a word, which may follow an escape such as `\n` or `%3D`. */
const WORD_START = /(?<=^|[^A-Za-z0-9]|\\[nrt]|%[0-9A-F]{2})/.source

const KEY_LABEL = '[A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----'
/** What stands between two lines of a key in a string literal, a diff or a numbered listing. */
const LINE_BREAK = /(?:\\+[nr]|[\s\d→"'+>,|:#-]){0,40}?/.source
const KEY_HEADERS = /(?:(?:\s|\\[nr]){1,20}[A-Z][\w-]{3,12}: [^\n\\]{1,80}){0,3}/.source
const KEY_LINES = `(?:${LINE_BREAK}[A-Za-z0-9+/=]{16,}){1,400}`
const KEY_END = `[^]{0,60}?-----END ${KEY_LABEL}`

const certain = (kind: string, pattern: RegExp): SecretPattern => ({ kind, pattern, certain: true })
const likely = (kind: string, pattern: RegExp): SecretPattern => ({ kind, pattern, certain: false })

export const TOKEN_PATTERNS = Object.entries(TOKENS).map(([kind, { source }]) =>
  certain(kind, new RegExp(`${WORD_START}(?:${source})`, 'dg')),
)

const ANY_TOKEN = new RegExp(
  Object.values(TOKENS)
    .map(({ source }) => source)
    .join('|'),
)

/** The few token patterns, mostly none, that are worth running on a text with these words. */
export function tokenPatternsFor(words: string[]): SecretPattern[] {
  const suspects = words.filter((word) => ANY_TOKEN.test(word)).join(' ')
  return suspects ? TOKEN_PATTERNS.filter(({ kind }) => TOKENS[kind]?.test(suspects)) : []
}

export const KEY_PATTERNS = [
  certain(
    'private-key',
    new RegExp(`-----BEGIN ${KEY_LABEL}${KEY_HEADERS}${KEY_LINES}(?:${KEY_END}|\\s[A-Za-z0-9+/=]{1,15}$)?`, 'dg'),
  ),
  likely(
    'odd-private-key',
    new RegExp(`-----BEGIN ${KEY_LABEL}(?:\\s|\\\\+[nr])(?:(?!-----)[^]){1,8000}-----END ${KEY_LABEL}`, 'dg'),
  ),
  likely(
    'private-key-end',
    new RegExp(
      `-----END ${KEY_LABEL}(?<=(?<secret>(?:[A-Za-z0-9+/=]{16,}${LINE_BREAK}){1,400}(?:[A-Za-z0-9+/=]{1,15}${LINE_BREAK})?-----END ${KEY_LABEL}))`,
      'dg',
    ),
  ),
]

/** No pattern below matches without one of these. */
export const ANY_PLACE = /:\/\/|hook|:\d{4}:|\d:AA|eyJ|@tcp|jdbc:oracle|BUNDLE_|bearer|password|identified/i

/** Secrets known by the place they stand in. */
export const PLACE_PATTERNS = [
  certain('slack-webhook', /hooks\.slack\.com\/(?:services|workflows|triggers)\/(?<secret>[\w/-]{20,})/dg),
  certain('discord-webhook', /discord(?:app)?\.com\/api\/webhooks\/(?<secret>\d+\/[\w-]{20,})/dg),
  // Whoever has a webhook's address can post to it. Its first long step with a digit is where the secret begins.
  likely(
    'webhook',
    /https?:\/\/(?![\w.]{0,20}git(?:hub|lab))(?=[\w./-]{0,100}(?:webhook|hooks?[./]))[\w.:-]{1,100}(?:\/[\w.-]{1,30}){0,6}?\/(?<secret>(?=(?:[A-Za-z@_-]{0,30}\d){3})[\w@-]{20,}(?:\/[\w@/-]*)?)/dgi,
  ),
  likely(
    'pgpass',
    /:(?<=(?:^|[\s"'])[\w.*-]{1,100}:)[56]\d{3}:[A-Za-z_*][\w-]{0,63}:[A-Za-z_][\w.@-]{0,63}:(?<secret>[^\s"':]{4,128})(?=$|[\s"'])/dg,
  ),
  certain('telegram-token', /:(?<=\d{8}:)(?<secret>AA[\w-]{30,})/dg),
  likely('jwt', /eyJ(?<![\w-]{3}eyJ)[\w-]{8,}\.[\w-]{2,}(?:\.[\w-]*){0,3}/dg),
  likely(
    'url-password',
    /:\/\/[^\s:/"'`]{0,128}:(?!\d{1,5}[/?#,]|\$\{?\w+\}?\/)(?<secret>[^\s"'`@]{1,256}(?:@[^\s"'`@/?,]{0,64}){0,3})@(?=[\w[$<{/«])/dg,
  ),
  likely('url-token', /:\/\/(?<secret>(?=[A-Za-z_-]{0,64}\d)[\w-]{16,256})(?::|:x-oauth-basic)?@/dg),
  likely('dsn-password', /@tcp\((?<=\w:(?<secret>[^\s"'`:]{1,128})@tcp\()/dg),
  likely('oracle-password', /jdbc:oracle:\w{1,8}:[\w$#]{1,128}\/(?:\\?")?(?<secret>[^\s"'`@\\]{1,128})(?:\\?")?@/dg),
  likely(
    'bundler-login',
    /BUNDLE_(?=\w{1,64}__)\w{1,128}(?:=|: )["']?[\w.-]{1,64}:(?!\/\/)(?<secret>[^\s"'`;&|\\]{1,256})/dg,
  ),
  likely('bearer', /\b(?:[Bb]earer|BEARER) +(?<secret>(?=[\w.~+/-]{0,64}\d|[A-Za-z]{20})[\w.~+/-]{8,}=*)/dg),
  likely(
    'sql-password',
    /(?:password(?<=(?:with|encrypted|login|superuser|createdb|(?:user|role) \S{1,64}) password) +E?|password for \S{1,128} *= *|identified (?:with \w+ )?by +)(?:\\?["']){1,4}(?<secret>[^\s'"\\][^\n'"]{0,255}?)\\?["']/dgi,
  ),
  likely(
    'netrc-password',
    /password(?<=(?:\b(?:login|machine) +\S{1,128}(?:\s|\\n){1,16})password) +(?<secret>[^\s"'`\\]+)/dg,
  ),
]
