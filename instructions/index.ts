// What gates and hooks use. `proposals/` reads lessons, so only the daemon imports it.
export { breachOf } from './checks/breach.js'
export { type Check, describeCheck } from './checks/check.js'
export { holdsIn, instructionsInForce, saveInstructions } from './sources/in-force.js'
export { checksOf } from './wording/read.js'
