import { spelled } from '../../commands/call.js'
import { inlineCode } from '../../commands/inline-code.js'
import { textOf } from '../../toolcall/parameters.js'
import type { ShellCommand } from '../../toolcall/shell/command.js'
import { readOptions, valuesOf } from '../../toolcall/shell/options.js'
import { inputOf } from '../../toolcall/shell/output.js'
import { type Finding, type GateInput, shown } from '../gate.js'

const DATABASE_CLIENTS =
  /^(psql|pgcli|mysql|mysqlsh|mariadb|mycli|sqlite3?|duckdb|clickhouse(-client)?|sqlcmd|sqlplus|cockroach|cqlsh|mongo(sh)?|bq|snowsql|usql|turso|wrangler|supabase|prisma|rails|influx)$/
/** Other programs that take SQL under one subcommand. */
const DATABASE_SHELLS =
  /^(heroku (pg:)?psql|fly(ctl)? (pg|postgres) connect|gcloud sql connect|(python[\d.]* )?\S*manage\.py dbshell)\b/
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

function statementsOf(command: ShellCommand, line: string): string[] {
  const { program, argv } = command
  if (!DATABASE_CLIENTS.test(program) && !DATABASE_SHELLS.test(line)) {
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
  /^(prisma (migrate reset|db push .*--(force-reset|accept-data-loss))|supabase db reset .*--linked|heroku pg:reset)/,
  /^(rails|rake|sequelize(-cli)?) db:(drop|reset)\b|^mix ecto\.(drop|reset)\b|^typeorm schema:drop\b/,
  /^(php \S*)?artisan (migrate:(fresh|refresh|reset)|db:wipe)\b/,
  /^((python[\d.]* \S*)?manage\.py|django-admin) (flush|reset_db)\b/,
]
const DESTROYS_INFRASTRUCTURE = [
  /^(terraform|tofu|terragrunt|pulumi|cdk) (-\S+ )*(destroy|apply .*-destroy)\b/,
  /^kubectl (\S+ )*delete (.* )?((namespaces?|ns|pvc?|persistentvolume\w*)\b|--all\b)/,
  /^(docker|podman) (volume prune|system prune .*--volumes)/,
  /^aws (\S+ )*(s3 (rb|rm .*--recursive)|rds delete-db-|dynamodb delete-table|ec2 terminate-instances|cloudformation delete-stack)/,
  /^(gsutil|gcloud storage) (-\S+ )*(rb|buckets delete|rm (.* )?(-[a-z]*[rR]|--recursive))\b|^rclone purge\b/,
  /^(gcloud (projects|sql instances) delete|az group delete|gh repo delete|crontab -r$)/,
]
const REMOVES_VOLUMES = /^(docker|podman)([ -]compose (.* )?down (.* )?(-v|--volumes)\b| volume (rm|remove) )/
/** In the name of a volume, a compose file or a compose project. */
const THROWAWAY = /(?<![a-z])(tests?|e2e|ci|te?mp|cache|node_modules)(?![a-z])/

function removesVolumes({ argv }: ShellCommand, line: string): boolean {
  if (!REMOVES_VOLUMES.test(line)) return false
  const names = argv[0]?.value === 'volume' ? valuesOf(readOptions(argv).operands.slice(2)) : [line]
  return !names.every((name) => THROWAWAY.test(name))
}

/** A framework makes its test database anew for each run. */
const isForTests = ({ env }: ShellCommand, line: string): boolean =>
  (env.RAILS_ENV ?? env.MIX_ENV) === 'test' || / --env[= ]test(ing)?( |$)/.test(line)

const MAX_MATCHED_LENGTH = 2000

export function dataLosses({ call, commands }: GateInput): Finding[] {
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
      const acts = !/ --(help|dry-?run)/.test(line)
      const matches = (patterns: RegExp[]) => acts && patterns.some((pattern) => pattern.test(line))
      if (matches(DROPS_DATABASE) && !isForTests(command, line))
        return [ask('sql', command.text, 'empties or drops a database')]
      if (matches(DESTROYS_INFRASTRUCTURE) || (acts && removesVolumes(command, line)))
        return [ask('infrastructure', command.text, 'destroys resources and the data in them')]
      return statementsOf(command, line).flatMap((sql) => ofSql(sql, command.text))
    }),
  ]
}
