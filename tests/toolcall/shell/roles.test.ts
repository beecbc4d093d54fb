import { expect, test } from 'vitest'
import { parseShell } from '../../../toolcall/shell/parse.js'
import { isCheck } from '../../../toolcall/shell/roles.js'

const checks = (source) => parseShell(source).commands.some(isCheck)

test.each([
  'npm test',
  'pytest -k list',
  'vendor/bin/pest',
  'vendor/bin/phpstan analyse',
  'cargo nextest run',
  './gradlew testDebugUnitTest',
  './gradlew spotlessCheck',
  'dotnet format --verify-no-changes',
])('`%s` is a check', (source) => expect(checks(source)).toBe(true))

test.each([
  'pkill -f jest',
  'npm ls vitest',
  'pip show pytest',
  'npm view jest version',
  'npx jest --version',
  'pytest --collect-only',
  'tsc --init',
  'pre-commit install',
  'pnpm --filter e2e add zod',
])('`%s` only names one', (source) => expect(checks(source)).toBe(false))
