import { isStandIn, type Span, startsRedirect, valueAt } from './values.js'

const USER = /["']?[^\s:"']*:/.source

const WORD = /(?:"[^"]*"|'[^']*'|[^\s"'<>]+)/.source
/** Nothing follows it but redirects, or the end of a substitution or of a quoted script. */
const LAST_WORD = `(?=${WORD}(?:["')\`]* *$| +\\d?[<>]| +#))`

/** A program, and what stands before the secret among its arguments. Elsewhere `-p` is a port or a parent folder. */
const OPTIONS: [program: string, lead: string][] = [
  ['mysql(?:dump|admin|import|sh|check|pump)?|mariadb(?:-\\w+)?', '\\s-p(?!\\d+:\\d|rint|ath\\b|rune|erm\\b)'],
  ['curl', `\\s(?:-[a-zA-Z]*[uU] *|--(?:proxy-)?user[ =]+)${USER}|\\s-b +(?=["']?[\\w.-]+=)`],
  ['curl', `\\s(?:-[a-zA-Z]*u *|--user[ =]+)["']?(?=[\\w-]{8,}:["'\\s])`],
  ['https?(?= )|xh', `\\s(?:-a|--auth)[ =]+${USER}`],
  ['twine upload|cqlsh|cypher-shell', '\\s-p *'],
  ['vercel|doctl|codecov', '\\s-t +'],
  ['nuget (?:push|delete)|choco (?:push|apikey)', '\\s-s?k +'],
  ['lftp', '\\s-u +["\']?[^\\s,]*,'],
  ['sqlplus|sqlldr|expdp|impdp|rman', '\\s(?:userid=)?["\']?\\w+/'],
  ['rabbitmqctl', '\\s(?:add_user|change_password) +\\S+ +'],
  ['sshpass', '^\\w+ +(?:-v +)?-p *'],
  ['(?:docker|podman|buildah|skopeo|nerdctl|oras|registry|az|oc|cf|conan remote) login', '\\s-p[ =]*'],
  ['mongo(?:sh|dump|restore|import|export)?(?= +(?:-|"|\'|mongodb))', '\\s-p(?! *\\d+:\\d) *'],
  ['(?:redis|valkey)-cli', '\\s(?:-a|AUTH|auth) +'],
  ['sqlcmd|bcp|mosquitto_[ps]ub|ipmitool|zip|unzip', '\\s-P *'],
  ['7za?|(?:un)?rar', '\\s-p'],
  ['ldap(?:search|add|modify|delete|whoami|passwd)', '\\s-w *'],
  ['smbclient', '\\s-U *["\']?[^\\s%]*%'],
  ['openssl', '\\s-k +|\\s["\']?pass:'],
  ['ssh-keygen', '\\s-[NP] +'],
  ['htpasswd|mosquitto_passwd', `\\s-[a-zA-Z]*b[a-zA-Z]*(?: +${WORD}){1,6}? +${LAST_WORD}`],
  [
    'openssl passwd|mkpasswd|\\w*-admin(?: dbms)? set-initial-password|reset-admin-password',
    `^\\S+(?: +${WORD}){0,6}? +(?!passwd|sha-)${LAST_WORD}`,
  ],
  ['net user', '^net user +\\S+ +(?![/*])'],
  ['useradd|usermod|couchbase-cli|psexec|influx setup', '\\s-p +'],
  ['plink|pscp', '\\s-pw +'],
  ['[xw]freerdp|cmdkey', '\\s/p(?:ass)?:'],
  ['snmp(?:walk|get|set|bulkwalk)', '\\s-[AXc] +'],
  ['pdftk', '\\s(?:user|owner|input)_pw +'],
  ['nmcli', '\\s(?:password|wifi-sec\\.psk) +'],
  ['security (?:add-\\w+-password|unlock-keychain)', '\\s-[wp] +'],
  ['security import', '\\s-P +'],
  ['gh (?:secret set|variable set \\w*(?:TOKEN|PASSWORD|SECRET|_KEY))', '\\s(?:-b|--body)[ =]*'],
  [
    '(?:vault|bao|cargo|wandb) +login',
    '^\\w+ +\\w+ +(?:--registry \\S+ +|-(?!-registry )\\S+ +)*(?![\\w-]+=\\w|[a-z]{1,6}(?![\\w-]))',
  ],
  ['nuget set[Aa]pi[Kk]ey|snyk auth|ngrok (?:config add-)?authtoken|rclone obscure', '(?:[Kk]ey|auth|token|obscure) +'],
  ['nuget push', '\\.nupkg +(?=[\\w-]{20,}(?:\\s|$))'],
  ['mc alias set', '\\shttps?://\\S+ +\\S+ +'],
  ['wpa_passphrase', '^\\w+ +(?:"[^"]*"|\\S+) +'],
  ['ConvertTo-SecureString', '^\\S+ +(?:-\\w+ +)*'],
  ['create secret', '\\s--from-literal[ =]["\']?[\\w.-]+='],
  ['put-parameter|secretsmanager|keyvault secret set', '\\s--(?:value|secret-string)[ =]+'],
  ['configure set|config set|setx', '(?:[Ss]ecret|SECRET|[Tt]oken|TOKEN|password|PASSWORD|_key|_KEY)["\']? +'],
]

/** The rest of one simple command. */
const ARGUMENTS = /(?:\\[\s\S]|"[^"\n]{0,2000}"|'[^'\n]{0,2000}'|[^\n|;&]){0,2000}/.source
const ANY_PROGRAM = new RegExp(`\\b(?:${OPTIONS.map(([program]) => program).join('|')}) `)
const COMMANDS = OPTIONS.map(([program, lead]) => ({
  command: new RegExp(`\\b(?:${program})(?= )${ARGUMENTS}`, 'g'),
  lead: new RegExp(lead, 'g'),
}))

const READS_SECRET =
  /--password-stdin|--with-token|--passphrase-fd|sudo -k?S|chpasswd|passwd --stdin|secret (?:set|put|create)|pass insert|(?:cargo|vault) login/
const PIPED = new RegExp(
  `\\b(?:echo(?: -n)?|printf(?: ["']?%s(?:\\\\n)?["']?)?) +(?=[^\\n|]{1,512}\\|[^\\n|;&]{0,200}?(?:${READS_SECRET.source}))`,
  'g',
)

const FED = new RegExp(`(?:${READS_SECRET.source})[^\\n|;&<]{0,200}<<< *`, 'g')

/** Secrets that only the program reveals as such: `mysql -pX`, `curl -u me:X`, `echo X | sudo -S`. */
export function optionSecrets(text: string): Span[] {
  const positions: number[] = []
  for (const input of READS_SECRET.test(text) ? [PIPED, FED] : []) {
    for (const lead of text.matchAll(input)) positions.push(lead.index + lead[0].length)
  }
  for (const { command, lead } of ANY_PROGRAM.test(text) ? COMMANDS : []) {
    for (const call of text.matchAll(command)) {
      for (const option of call[0].matchAll(lead)) positions.push(call.index + option.index + option[0].length)
    }
  }
  return positions.flatMap((position) => {
    const value = restOfQuotedWord(text, position) ?? valueAt(text, position, true)
    return value && !isStandIn(value.text) && !value.text.startsWith('-') && !startsRedirect(text, position)
      ? [value]
      : []
  })
}

/** In `'me:two words'` the secret runs to the quote that was opened before the user's name. */
function restOfQuotedWord(text: string, start: number): (Span & { text: string }) | undefined {
  const quote = /[\s=u](["'])[^\s"']*[:%=]$/.exec(text.slice(Math.max(0, start - 128), start))?.[1]
  const length = quote ? text.slice(start, start + 512).indexOf(quote) : -1
  return length < 0 ? undefined : { start, end: start + length, text: text.slice(start, start + length) }
}
