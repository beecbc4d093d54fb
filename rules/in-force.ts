export { instructionsInForce, saveInstructions } from './index.js'
