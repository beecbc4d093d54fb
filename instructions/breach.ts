export { breachOf } from './index.js'
