import { choiceOf } from './text.js'

const TEMPLATE = /[._-](example|sample|template|tmpl|tpl|dist|defaults?|schema)(\.\w+)?$/
const SOURCE_CODE = /\.([cm]?[jt]sx?|py|go|rs|rb|md)$/
const PUBLIC_CERTIFICATE = /(^|[/._-])(ca|cacert|certs?|certificate|chain|fullchain|bundle|pub|public)(-\w+)?\.pem$/

const NAMES = [
  /\.env(rc|[.*_-][^/]*)?/,
  /(?!(process|import\.meta|deno|bun)\.env$)[\w*.-]+\.env/,
  /\.dev\.vars(\.\w+)?/,
  /[._]netrc|\.(npmrc|pypirc|pgpass|my\.cnf|htpasswd|git-credentials|vault-token|s3cfg|boto)/,
  /id_(rsa|dsa|ecdsa|ed25519|\*)[\w*-]*|ssh_host_\w+_key/,
  /[^/]+\.(pem|key|p8|p12|pfx|ppk|jks|keystore|kdbx|tfstate)/,
  /\.?(credentials|secrets?)\.(json|ya?ml|toml|ini|tfvars)/,
  /(client_secret|service[_-]?account)[^/]*\.json|application_default_credentials\.json|kubeconfig/,
  /\.ssh\/(?!config|known_hosts|authorized_keys)[^/]+/,
  /\.(aws|gem|cargo)\/credentials|\.kube\/config|\.docker\/config\.json|\.codex\/auth\.json|gh\/hosts\.yml/,
  /\.gnupg\/.+|run\/secrets\/.+|etc\/shadow|proc\/\w+\/environ/,
]
const CREDENTIAL_FILE = new RegExp(`(^|/)(${choiceOf(NAMES)})$`)
const MAX_PATH_LENGTH = 4096

const HINT =
  /\.(?:env|dev\.v|npmrc|pypirc|pgpass|my\.cnf|htpasswd|vault-|s3cfg|boto|pem|key|p8|p12|pfx|ppk|jks|kdbx|tfstate|ssh|docker|codex|gnupg)|netrc|id_[rde*]|ssh_host|cred|secret|passw|token|keys?\b|logins|auth\.|tfvars|\benv\.|htdigest|mylogin|rclone|recovery.codes|service.?account|kube|hosts\.yml|etc.shadow|environ/i

/** A quick test that is true of every text with a credential file's path in it, and of few others. */
export const mayNameCredentialFile = (text: string): boolean => HINT.test(text)

/** Whether a path or glob names a file whose purpose is to hold secrets. Templates and public keys do not. */
export function isCredentialFile(path: string): boolean {
  if (!mayNameCredentialFile(path)) return false
  const name = path.slice(-MAX_PATH_LENGTH).replaceAll('\\', '/').toLowerCase()
  if (!CREDENTIAL_FILE.test(name)) return false
  return !(name.endsWith('.pub') || TEMPLATE.test(name) || SOURCE_CODE.test(name) || PUBLIC_CERTIFICATE.test(name))
}

const SECRET_WORD =
  '(?:creds?|credentials?|secrets?|passwords?|passwd|token|(?:api|access|private|secret|license)[_-]?keys?|logins|recovery[_-]codes)'
const DATA_ENDING = String.raw`\.(?:txt|json|ya?ml|toml|ini|cfg|conf|csv|properties|xml|dat|bak|old|local)`
const SECRET_STEM = String.raw`(?:[^/]{0,60}[._-])?${SECRET_WORD}(?:[._-](?:prod\w*|staging|dev|local|old|backup|\d+))?`
const LIKELY_NAMES = [
  `${SECRET_STEM}${DATA_ENDING}`,
  String.raw`[^/]{0,60}\.${SECRET_WORD}`,
  String.raw`(?:keys|tokens)\.txt|\.?auth\.(?:json|toml)|env\.(?:local|prod\w*|staging|bak|backup|txt)|rclone\.conf|\.mylogin\.cnf`,
  String.raw`[^/]+\.tfvars(?:\.json)?|[^/]+\.tfstate\.backup`,
  String.raw`\.?(?:secrets|credentials|creds)/[^/.]+(?:${DATA_ENDING})?`,
]
const LIKELY_FILE = new RegExp(`(?:^|/)(?:${LIKELY_NAMES.join('|')})$`)
const LIKELY_WITHOUT_ENDING = new RegExp(`(?:^|/)${SECRET_STEM}$`)

/**
 * Wider than `isCredentialFile`: `creds.txt`, `db-password`, `prod.tfvars`. That is reason enough to store none of a
 * file, but not to stop a call. A name with no ending counts only if it `isFile`, since `src/secrets` is a folder.
 */
export function mayHoldSecrets(path: string, isFile = true): boolean {
  if (!mayNameCredentialFile(path)) return false
  const name = path.slice(-MAX_PATH_LENGTH).replaceAll('\\', '/').toLowerCase()
  if (isCredentialFile(path)) return true
  if (TEMPLATE.test(name) || (!isFile && !/\.[^/]+$/.test(name))) return false
  return LIKELY_FILE.test(name) || LIKELY_WITHOUT_ENDING.test(name)
}
