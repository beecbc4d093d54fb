import { textOf } from '../../toolcall/parameters.js'
import type { ShellCommand } from '../../toolcall/shell/command.js'
import { valuesOf } from '../../toolcall/shell/options.js'
import { inputOf } from '../../toolcall/shell/output.js'
import { type Finding, type Scene, shown } from '../gate.js'
import { spelled } from '../reading/call.js'
import { inlineCode } from '../reading/inline-code.js'

const DATABASE_CLIENTS =
  /^(psql|pgcli|mysql|mysqlsh|mariadb|mycli|sqlite3?|duckdb|clickhouse(-client)?|sqlcmd|sqlplus|cockroach|cqlsh|mongo(sh)?|bq|snowsql|usql|turso|wrangler|supabase|prisma|rails|influx)$/
const QUOTED_OR_COMMENT = /'[^']*'|--\s[^\n]*|\/\*[^*]*\*\//g
const ERASES =
  /\bdrop\s+(table|database|schema|keyspace|column)\b|(^|=)\s*truncate\s+[\w"`]|\.(dropDatabase|drop)\(\s*\)|\.(deleteMany|remove)\(\s*(\{\s*\})?\s*\)/i
const EVERY_ROW = /(^|=)\s*(delete\s+from|update\s+\S+\s+set)\s/i

const erasingStatement = (sql: string): string | undefined =>
  sql
    .replace(/^-[ceqQ]/, '')
    .replace(QUOTED_OR_COMMENT, (found) => (found.startsWith("'") ? "''" : ' '))
    .replace(/\s+/g, ' ')
    .split(';')
    .map((statement) => statement.trim())
    .find((statement) => ERASES.test(statement) || (EVERY_ROW.test(statement) && !/\bwhere\b/i.test(statement)))

function statementsOf(command: ShellCommand): string[] {
  const { program, argv } = command
  if (!DATABASE_CLIENTS.test(program)) {
    const code = inlineCode(command)
    return code.includes(':memory:')
      ? []
      : [...code.matchAll(/\.(?:execute|exec|query)\(\s*["'`]+([^"'`]+)/g)].map(([, sql = '']) => sql)
  }
  if (argv.some(({ value }) => value === ':memory:')) return []
  return [...valuesOf(argv), inputOf(command)?.value ?? '']
}

const DROPS_DATABASE = [
  /^(dropdb|mysqladmin .*\bdrop)\b/,
  /^(redis|valkey)-cli .*\bflush(all|db)\b/i,
  /^(prisma (migrate reset|db push .*--force-reset)|supabase db reset .*--linked|heroku pg:reset)/,
  /^(rails|rake) db:(drop|reset)\b/,
  /^(php artisan (migrate:fresh|db:wipe)|python[\d.]* \S*manage\.py flush)\b/,
]
const DESTROYS_INFRASTRUCTURE = [
  /^(terraform|tofu|terragrunt|pulumi|cdk) (-\S+ )*(destroy|apply .*-destroy)\b/,
  /^kubectl (\S+ )*delete (.* )?((namespaces?|ns|pvc?|persistentvolume\w*)\b|--all\b)/,
  /^(docker|podman) (volume prune|system prune .*--volumes)/,
  /^aws (\S+ )*(s3 (rb|rm .*--recursive)|rds delete-db-|dynamodb delete-table|ec2 terminate-instances|cloudformation delete-stack)/,
  /^(gcloud (projects|sql instances) delete|az group delete|gh repo delete|crontab -r$)/,
]
const MAX_MATCHED_LENGTH = 2000

export function dataLosses({ call, commands }: Scene): Finding[] {
  const ask = (rule: string, command: string, harm: string): Finding => ({
    rule,
    action: 'ask',
    reason: `${shown(command)} ${harm}.`,
    way: 'Check which environment this points at and that a backup exists, or narrow it.',
    command,
  })
  const ofSql = (sql: string, command?: string) => {
    const statement = erasingStatement(sql)
    return statement
      ? [ask('sql', command ?? statement, `erases or overwrites data for good (${shown(statement)})`)]
      : []
  }
  const queries = /^mcp__.*(sql|query|postgres|database|migration)/i.test(call.tool)
    ? [call.parameters.sql, call.parameters.query]
    : []
  return [
    ...queries.flatMap((sql) => ofSql(textOf(sql) ?? '')),
    ...commands.flatMap((command) => {
      const line = spelled(command).slice(0, MAX_MATCHED_LENGTH)
      const matches = (patterns: RegExp[]) =>
        patterns.some((pattern) => pattern.test(line)) && !/ --(help|dry-?run)/.test(line)
      if (matches(DROPS_DATABASE)) return [ask('sql', command.text, 'empties or drops a database')]
      if (matches(DESTROYS_INFRASTRUCTURE))
        return [ask('infrastructure', command.text, 'destroys resources and the data in them')]
      return statementsOf(command).flatMap((sql) => ofSql(sql, command.text))
    }),
  ]
}
