import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { emptyPlacesIn, entriesIn, settingsIn, withHooks, withoutHooks } from '../../../agents/settings/hook-entries.js'

const isOurs = (command) => command.includes('advisor-hook')
const handler = { type: 'command', command: "sh '/data/advisor-hook.sh'", timeout: 30 }
const HANDLERS = { PreToolUse: handler, Stop: handler }
const theirs = { matcher: 'Bash', hooks: [{ type: 'command', command: 'lint' }] }

const install = (json) => withHooks(json, HANDLERS, isOurs)

function expectRoundTrip(json) {
  const installed = install(json)
  expect(
    entriesIn(installed, isOurs)
      .map(({ event }) => event)
      .sort(),
  ).toEqual(['PreToolUse', 'Stop'])
  expect(install(installed)).toBe(installed)
  expect(withoutHooks(installed, isOurs, emptyPlacesIn(json))).toBe(json)
}

describe('adding and removing hooks restores every byte', () => {
  it.each([
    '{}',
    '{ }\n',
    '{\n}\n',
    '\uFEFF{\r\n\t"model": "opus"\r\n}\r\n',
    '{"model":"opus"}',
    '{"hooks":{}}',
    '{\n  "hooks": {\n    "Stop": [ ],\n    "Other": []\n  }\n}',
    '{\n  // why\n  "model": "opus" // which  \n}\n',
    '{ // nothing yet\n}',
    '{ /* a */ "a": 1 /* b, c */ }',
    '{"hooks": {"Stop": []}, "hooks": {"Stop": [{"hooks": []}]}}',
    '\n\n{\n\n  "url": "https://example.com/é",\n\n  "n": 1.50\n\n}\n\n',
  ])('%j', expectRoundTrip)

  it('for any settings in any layout', () => {
    const groups = fc.array(fc.constant(theirs), { maxLength: 2 })
    const hooks = fc.record({ PreToolUse: groups, Stop: groups, Other: groups }, { requiredKeys: [] })
    const settings = fc.record({ env: fc.jsonValue({ maxDepth: 2 }), hooks, z: fc.string() }, { requiredKeys: [] })
    const gap = fc.constantFrom('', '', ' ', '\n', '\r\n\t', '\n    ', ' /* c, */', ' // c\n', '\n\n')
    fc.assert(
      fc.property(settings, fc.infiniteStream(gap), (value, gaps) => {
        const tokens = JSON.stringify(value).match(/"(?:[^"\\]|\\.)*"|[{}[\]:,]|[^{}[\]:,"]+/g)
        expectRoundTrip(tokens.map((token) => token + gaps.next().value).join(''))
      }),
      { seed: 5, numRuns: 500 },
    )
  })
})

it('writes in the layout of the file', () => {
  const before = { model: 'opus', hooks: { PreToolUse: [theirs] } }
  const after = { model: 'opus', hooks: { PreToolUse: [theirs, { hooks: [handler] }], Stop: [{ hooks: [handler] }] } }
  const saved = (value) => JSON.stringify(value, null, '\t').replaceAll('\n', '\r\n')
  expect(install(saved(before))).toBe(saved(after))
})

it('keeps what the user added in between, even inside our group', () => {
  const settings = JSON.parse(install('{"model": "opus"}'))
  settings.hooks.PreToolUse.push(theirs)
  settings.hooks.Stop[0].hooks.push(theirs.hooks[0])
  const edited = JSON.stringify({ ...settings, theme: 'dark' }, null, 2)
  const expected = { model: 'opus', hooks: { PreToolUse: [theirs], Stop: [{ hooks: theirs.hooks }] }, theme: 'dark' }
  expect(withoutHooks(edited, isOurs)).toBe(JSON.stringify(expected, null, 2))
})

it('does not pull the next member into a comment', () => {
  const json = `{"hooks": { // mine\n "Stop": [{"hooks": [${JSON.stringify(handler)}]}], "Other": [1]}}`
  expect(settingsIn(withoutHooks(json, isOurs))).toEqual({ hooks: { Other: [1] } })
})

it("mends an entry in place, keeping the user's matcher and longer timeout", () => {
  const old = (timeout) => [{ matcher: 'Bash', hooks: [{ ...handler, command: '/moved/advisor-hook.sh', timeout }] }]
  const { hooks } = JSON.parse(install(JSON.stringify({ hooks: { PreToolUse: old(90), Stop: old(1) } })))
  expect(hooks).toEqual({
    PreToolUse: [{ matcher: 'Bash', hooks: [{ ...handler, timeout: 90 }] }],
    Stop: [{ matcher: 'Bash', hooks: [handler] }],
  })
})

it.each([
  ['{\n  "a": 1,\n}', /^line 3 is not valid JSON/],
  ['{"a": ', /^line 1 is not valid JSON/],
  ['[]', /no JSON object/],
  ['{"hooks": []}', /"hooks" is not an object/],
  ['{"hooks": {"Stop": {}}}', /"hooks.Stop" is not a list/],
])('refuses %j', (json, message) => expect(() => install(json)).toThrow(message))
