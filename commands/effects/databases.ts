import { type ToolUse, textOf } from '../../toolcall/parameters.js'
import { reportsFaults } from '../checks.js'
import { inlineCode } from '../inline-code.js'
import { valuesOf } from '../options.js'
import { inputOf } from '../output.js'
import { hasTrait, onlyHandlesText, onlyRehearses, startOf } from '../programs.js'
import type { ShellCommand } from '../shell/command.js'
import { aimsAtTests } from '../targets.js'
import { fitsAny, type Harm, type HarmRow } from './harm.js'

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

export const WIPES_DATABASE: HarmRow[] = [
  [/^(dropdb|mysqladmin .*\bdrop)\b/, 'dropdb shop'],
  [/^(redis|valkey)-cli .*\bflush(all|db)\b/i, 'redis-cli FLUSHALL'],
  // Most tools name it alike: `supabase db reset`, `diesel database reset`, `doctrine:schema:drop`, `mix ecto.drop`.
  [
    /^(\S+ ){1,4}(\w+:)*(db|database|pg|schema|ecto|migrat(e|ions?))[ :.](drop|reset|wipe|fresh|clean|purge)(?![\w.-])/,
    'npx supabase db reset',
  ],
  [
    /^(\S+ ){1,6}(downgrade (base|0)|\S*undo:all|\S*(rollback|revert|down|redo) (.* )?--?all)( |$)/,
    'uv run alembic downgrade base',
  ],
  [
    /^(flyway (.* )?clean|liquibase (.* )?drop-?all|(goose|dbmate|migrate) (.* )?(reset|drop|down-to 0))( |$)/i,
    'flyway clean',
  ],
  [/^(mvnw?|gradlew?) (.* )?(flyway:?clean|(liquibase:)?dropAll)( |$)/i, 'mvn flyway:clean'],
  [/^(dotnet ef database update|(rails|rake) db:migrate (.* )?VERSION=) ?0( |$)/, 'dotnet ef database update 0'],
  [/^(prisma db|drizzle-kit) push .*--(force|accept-data-loss)/, 'npx prisma db push --force-reset'],
  [/^(php \S*)?artisan (migrate:(fresh|refresh|reset)|db:wipe)\b/, 'php artisan migrate:fresh'],
  [/^((python[\d.]* \S*)?manage\.py|django-admin) (flush|reset_db|migrate \S+ zero)\b/, 'python manage.py flush'],
]

function statementHarms(sql: string, command?: string): Harm[] {
  const detail = erasingStatement(sql)
  return detail ? [{ rule: 'sql', command: command ?? detail, does: 'erases or overwrites data for good', detail }] : []
}

export function databaseHarms(command: ShellCommand): Harm[] {
  const line = startOf(command)
  const isProse = onlyHandlesText(command) || hasTrait(command.program, 'forge') || reportsFaults(command)
  // A framework makes its test database anew for each run.
  if (!isProse && fitsAny(WIPES_DATABASE, line) && !onlyRehearses(command) && !aimsAtTests(command))
    return [{ rule: 'sql', command: command.text, does: 'empties or drops a database' }]
  return statementsOf(command, line).flatMap((sql) => statementHarms(sql, command.text))
}

/** The same for a database's MCP tool. */
export const queryHarms = ({ tool, parameters }: ToolUse): Harm[] =>
  /^mcp__.*(sql|query|postgres|database|migration)/i.test(tool)
    ? [parameters.sql, parameters.query].flatMap((sql) => statementHarms(textOf(sql) ?? ''))
    : []
