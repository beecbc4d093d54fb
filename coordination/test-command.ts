import { parseShell } from '../toolcall/shell/parse.js'

const RUNNER =
  /^(vitest|jest|mocha|ava|tap|jasmine|karma|bats|pytest|py\.test|unittest|nose2|tox|nox|rspec|phpunit|pest|ctest|gotestsum|ginkgo|(run[_-])?tests?\.(sh|py)|runtests\.py)$/
/** They run tests when their first operand says so, as in `go test` or `npm run test:unit`. */
const TASK_RUNNER =
  /^(npm|pnpm|yarn|bun|deno|go|cargo|dotnet|swift|mix|flutter|dart|zig|bazel|playwright|cypress|ng|nx|turbo|lerna|composer|rails|manage\.py|artisan|hatch|pdm|mise|just|task)$/
/** They take several targets, as in `mvn clean test`. */
const BUILD_TOOL = /^(g?make|rake|mvnw?|gradlew?|sbt|xcodebuild)$/
const TEST_TASK = /^(:[\w:-]+:)?(t|tests?|nextest|spec|e2e)([:_-].*|[A-Z]\w*)?$/
/** They run the program that follows them. */
const LAUNCHER = /^(npx|bunx|pnpx|uvx?|poetry|pipenv|bundle|coverage|nyc|c8|cross-env|python[\d.]*|php|(ba|z)?sh)$/
const PASSING_VERB = /^(run|run-script|exec|x|dlx)$/
const TAKES_VALUE = /^(-[CFw]|--(filter|prefix|cwd|dir|workspace|project|with|package)|workspace)$/
const ONLY_INFORMS = /^--(help|version)$/
const MAX_WORDS = 32

function operandsOf(args: string[]): string[] {
  const isOperand = (arg: string, index: number) =>
    !/^[-+]|^\w+=/.test(arg) && !TAKES_VALUE.test(arg) && !TAKES_VALUE.test(args[index - 1] ?? '')
  return args.filter(isOperand)
}

function runsTests([path = '', ...args]: string[]): boolean {
  const program = path.replace(/^.*\/|(?<=.)@[^/]*$/g, '')
  if (RUNNER.test(program)) return true
  if (program === 'node' || program === 'tsx') return args.includes('--test')
  const operands = operandsOf(args)
  if (BUILD_TOOL.test(program)) return operands.some((target) => TEST_TASK.test(target))
  if (program === 'cypress') return operands[0] === 'run'
  if (!TASK_RUNNER.test(program) && !LAUNCHER.test(program)) return false
  const [first = ''] = PASSING_VERB.test(operands[0] ?? '') ? operands.slice(1) : operands
  if (TASK_RUNNER.test(program) && TEST_TASK.test(first)) return true
  return first !== '' && runsTests(args.slice(args.indexOf(first)))
}

/** Whether a command line runs tests. Naming a runner, as `cat jest.config.js` or `npm i jest` does, is not enough. */
export const isTestCommand = (line: string): boolean =>
  parseShell(line).commands.some(({ path, args }) => {
    const words = args.slice(0, MAX_WORDS).map((arg) => arg.value)
    return !words.some((word) => ONLY_INFORMS.test(word)) && runsTests([path, ...words])
  })
