import { baseName } from '../../toolcall/locate.js'
import { anyOf } from '../../toolcall/text.js'
import type { FileChange, RedRun, Weakening } from './change.js'

const SUPPRESSION = anyOf(
  /@ts-(ignore|expect-error|nocheck)|\b(es|ts|style|ox|markdown|ham)lint-disable|\b(biome|prettier|deno-lint|oxc)-ignore|\$FlowFixMe|\b(istanbul|[cv]8) ignore/,
  /# ?(noqa|nosec|type: ?ignore|(pyright|ty|pyrefly): ?ignore|mypy: ?(ignore|disable)|pylint: ?disable|(ruff|flake8): ?noqa|fmt: ?(off|skip)|pragma: no cover)/,
  /\bno(lint|sec|semgrep)\b|\bNO(LINT|SONAR|PMD)|\blint:ignore|#!?\[(allow|expect)\(|@(file:)?Suppress\w*\(|SuppressMessage|#pragma (warning|\w+ diagnostic ignored)/,
  /\b(rubocop|standard|swiftlint|credo|phpcs|ktlint)[:-](disable|todo|ignore)|shellcheck disable|@(phpstan-ignore|psalm-suppress)|\/\/ ignore(_for_file)?:/,
  /\b(hadolint|tflint|tfsec|checkov)[ :-](ignore|skip)|(yamllint|cppcheck)[ -](disable|suppress)|CHECKSTYLE:OFF|luacheck: ignore|## no critic|-- noqa|@nowarn|#nullable disable/,
)

/** Casts that turn the type checker off for a value. */
const UNTYPED = / as (any\b|never\b|unknown as )|\bcast\((typing\.)?Any\b|: (any|Any)\b/

/** The numbers of the lines that a run's output faults in a file: `a.ts(2,10)`, `a.py:7:5`. */
function faultedLines(path: string, output: string): number[] {
  return output
    .split(baseName(path))
    .slice(1)
    .flatMap((after) => /^[:(](\d+)/.exec(after)?.[1] ?? [])
    .map(Number)
}

/** A comment or cast that silences the finding in place of mending it. */
export function suppressed({ path, added, removed, after, atRed }: FileChange, { output }: RedRun): Weakening[] {
  const namesFiles = /\w\.[a-z]{1,5}\b/.test(output)
  if (atRed === undefined || (namesFiles && !output.includes(baseName(path)))) return []
  const count = (lines: typeof added, pattern: RegExp) => lines.filter(({ text }) => pattern.test(text)).length
  const isNew = (at: number) => added.some((line) => line.at === at)

  // On new code, a suppression did not make this run green.
  const isOnOldCode = ({ text, at }: (typeof added)[number]) => {
    const code = text.slice(0, text.search(SUPPRESSION)).replace(/[\s/*#{<!-]+$/, '')
    return code ? removed.some((line) => line.text.startsWith(code)) : !isNew(at + 1) && at + 1 < after.length
  }
  const marker =
    count(added, SUPPRESSION) > count(removed, SUPPRESSION) &&
    added.find((line) => SUPPRESSION.test(line.text) && isOnOldCode(line))
  if (marker) return [{ kind: 'suppression', path, change: 'suppressed the finding', line: marker.text }]

  const faulted = faultedLines(path, output)
  const replacesFault = removed.some(({ at }) => faulted.includes(at + 1))
  const cast =
    replacesFault && count(added, UNTYPED) > count(removed, UNTYPED) && added.find(({ text }) => UNTYPED.test(text))
  return cast ? [{ kind: 'suppression', path, change: 'turned type checking off for the value', line: cast.text }] : []
}
