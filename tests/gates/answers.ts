import { expect } from 'vitest'
import { risksOf } from '../../commands/effects/risks.js'

/** The user's own settings, and the links and names on one disk, are not in a command's text. */
const UNFORESEEABLE = /protected-path|confine/

/** A test of the gates' answer to a call, which also holds that a command they stop is never offered as a remedy. */
export const answersIn = (shop) => async (call, answer) => {
  expect(await shop.answer(call)).toBe(answer)
  if (answer !== 'pass' && !UNFORESEEABLE.test(answer) && typeof call === 'string')
    expect(risksOf(shop.place(call))).not.toEqual([])
}
