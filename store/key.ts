import { hash } from 'node:crypto'
import type { Observation } from '../toolcall/observation.js'
import { identityOf } from '../toolcall/parameters.js'

/** 52 bits of a text's hash: a number that a double holds exactly. */
export const keyOf = (text: string): number => Number.parseInt(hash('sha1', text).slice(0, 13), 16)

/** Shared by identical calls with one outcome in one project. */
export const foldOf = (observation: Observation): number =>
  keyOf(JSON.stringify([observation.project, observation.outcome]) + identityOf(observation))
