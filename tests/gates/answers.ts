import { expect } from 'vitest'
import { risksOf } from '../../commands/effects/risks.js'

/** A command's text does not tell the user's own settings, or where advisor is installed. */
const UNFORESEEABLE = /protected-path|confine|dist\/cli\.js/

/** A test of the gates' answer to a call, which also holds that a command they stop is never offered as a remedy. */
export const answersIn = (shop) => async (call, answer) => {
  expect(await shop.answer(call)).toBe(answer)
  if (answer !== 'pass' && !UNFORESEEABLE.test(`${answer} ${call}`) && typeof call === 'string')
    expect(risksOf(shop.place(call))).not.toEqual([])
}
