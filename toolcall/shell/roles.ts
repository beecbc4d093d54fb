export { reportsFaults as isCheck } from '../../commands/checks.js'
export { isGlue, onlyViews, operandsOf, writesFile } from '../../commands/programs.js'
