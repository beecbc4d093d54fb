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
const CREDENTIAL_FILE = new RegExp(`(^|/)(${NAMES.map((name) => name.source).join('|')})$`)
const MAX_PATH_LENGTH = 4096

const HINT =
  /\.(?:env|dev\.v|npmrc|pypirc|pgpass|my\.cnf|htpasswd|vault-|s3cfg|boto|pem|key|p8|p12|pfx|ppk|jks|kdbx|tfstate|ssh|docker|codex|gnupg)|netrc|id_[rde*]|ssh_host|credentials|secret|service.?account|kube|hosts\.yml|etc.shadow|environ/i

/** A quick test that is true of every text with a credential file's path in it, and of few others. */
export const mayNameCredentialFile = (text: string): boolean => HINT.test(text)

/** Whether a path or glob names a file whose purpose is to hold secrets. Templates and public keys do not. */
export function isCredentialFile(path: string): boolean {
  if (!mayNameCredentialFile(path)) return false
  const name = path.slice(-MAX_PATH_LENGTH).replaceAll('\\', '/').toLowerCase()
  if (!CREDENTIAL_FILE.test(name)) return false
  return !(name.endsWith('.pub') || TEMPLATE.test(name) || SOURCE_CODE.test(name) || PUBLIC_CERTIFICATE.test(name))
}
