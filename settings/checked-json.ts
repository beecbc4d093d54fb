import {
  findNodeAtLocation,
  getLocation,
  getNodeValue,
  type JSONPath,
  type ParseError,
  parseTree,
  printParseErrorCode,
} from 'jsonc-parser'
import type { z } from 'zod'
import { isRecord } from '../toolcall/json.js'
import type { FileText } from './read-text.js'

export type Stated = Record<string, unknown>

export interface CheckedJson {
  /** What the file states, without the parts that the schema rejects. */
  stated: Stated
  /** The syntax is broken, so `stated` is a guess at what was meant. */
  broken: boolean
  /** The top-level keys of which the schema rejected all or a part. */
  rejected?: string[]
  problems: string[]
  /** `file:line` of a key, or of its nearest parent. */
  where(path: JSONPath): string
}

/** In each problem that costs more than one key. The person hears these in every session. */
export const PROTECTIONS_OFF = 'protections are off until it is mended'

/** After a fault that may hide `"record": false`. It too is heard in every session. */
export const NOT_RECORDING =
  'The file may opt out of recording, so no call that it covers is recorded until it is mended.'

export const unreadable = (file: string, cause: string): string =>
  `${file}: ${cause}. The file is ignored, so its ${PROTECTIONS_OFF}.`

const MAX_PROBLEMS = 10
/** Dropping a required key invalidates its parent, and so on upwards. */
const MAX_PRUNINGS = 8

export const valueAt = (value: unknown, path: readonly PropertyKey[]): unknown =>
  path.reduce(
    (inner, key) => (typeof inner === 'object' && inner !== null ? Reflect.get(inner, key) : undefined),
    value,
  )

/** A cloned repository's keys are printed to a terminal, so they lose their control characters. */
const printable = (text: string): string => text.replace(/[\p{Cc}\p{Cf}]/gu, '?').slice(0, 200)

function withoutKeys(value: unknown, paths: JSONPath[]): unknown {
  if (!paths.length || typeof value !== 'object' || value === null) return value
  const below = new Map<string, JSONPath[]>()
  for (const [key, ...rest] of paths) {
    if (!below.has(String(key))) below.set(String(key), [])
    below.get(String(key))?.push(rest)
  }
  const kept = Object.entries(value)
    .filter(([key]) => !below.get(key)?.some((rest) => !rest.length))
    .map(([key, inner]) => [key, withoutKeys(inner, below.get(key) ?? [])] as const)
  return Array.isArray(value) ? kept.map(([, inner]) => inner) : Object.fromEntries(kept)
}

/** The nearest part of `path` that the file states. */
const statedPart = (stated: Stated, path: JSONPath): JSONPath =>
  !path.length || valueAt(stated, path) !== undefined ? path : statedPart(stated, path.slice(0, -1))

function faultsOf(schema: z.ZodType, stated: Stated): { path: JSONPath; message: string }[] {
  return (schema.safeParse(stated, { jitless: true }).error?.issues ?? []).flatMap((issue) => {
    const path = issue.path as JSONPath
    return issue.code === 'unrecognized_keys'
      ? issue.keys.map((key) => ({ path: [...path, key], message: 'unknown key' }))
      : [{ path, message: issue.message }]
  })
}

function check(file: string, text: string, schema: z.ZodType): CheckedJson {
  const errors: ParseError[] = []
  const tree = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true })
  const lineAt = (offset: number) => `${file}:${text.slice(0, offset).split('\n').length}`
  const where = (path: JSONPath): string => {
    const node = tree && findNodeAtLocation(tree, path)
    return node || !path.length ? lineAt(node?.offset ?? 0) : where(path.slice(0, -1))
  }
  const problems: string[] = []
  const report = (place: string, path: JSONPath, message: string) =>
    problems.push(`${place}: ${printable(path.filter((key) => key !== '').join('.')) || 'top level'}: ${message}`)

  const value: unknown = tree ? getNodeValue(tree) : {}
  const [error] = errors
  if (error) {
    const cause = printParseErrorCode(error.error).replace(/\B[A-Z]/g, ' $&')
    report(
      lineAt(error.offset),
      getLocation(text, error.offset).path,
      `broken JSON (${cause.toLowerCase()}). What can be read holds; its other ${PROTECTIONS_OFF}.`,
    )
  } else if (!isRecord(value)) problems.push(unreadable(where([]), 'top level: expected an object'))

  // `"command": "rm -rf /tmp/bu` with its line cut off must not be run.
  const cutShort = errors
    .filter((each) => printParseErrorCode(each.error) === 'UnexpectedEndOfString')
    .slice(0, MAX_PROBLEMS)
    .map(({ offset }) => getLocation(text, offset + 1).path)
  let stated = isRecord(value) ? (withoutKeys(value, cutShort) as Stated) : {}
  const rejected: string[] = []
  for (let pass = 0; pass < MAX_PRUNINGS; pass++) {
    const faults = faultsOf(schema, stated)
    if (!faults.length) return { stated, broken: Boolean(error) || !isRecord(value), rejected, problems, where }
    for (const { path } of faults) rejected.push(String(path[0]))
    for (const { path, message } of problems.length ? [] : faults.slice(0, MAX_PROBLEMS)) {
      report(where(path), path, `${printable(message)}. It is ignored.`)
    }
    const paths = faults.map(({ path }) => statedPart(stated, path))
    stated = withoutKeys(stated, paths) as Stated
  }
  return { stated: {}, broken: true, problems: [...problems, unreadable(file, 'it has too many faults')], where }
}

/** Reads JSON with comments against a schema. A fault costs only the key that has it. Never throws. */
export function checkJson(file: string, { text = '', fault }: FileText, schema: z.ZodType): CheckedJson {
  const ignored = (cause: string): CheckedJson => ({
    stated: {},
    broken: true,
    problems: [unreadable(file, cause)],
    where: () => file,
  })
  try {
    return fault ? ignored(fault) : check(file, text, schema)
  } catch {
    return ignored('it is nested too deeply')
  }
}
