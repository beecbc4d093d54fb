export { inputOf, outputOf } from '../../commands/output.js'
