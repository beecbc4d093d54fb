export {
  linesOf,
  parameterFaulted,
  signatureOf,
  statedErrors,
  tokenCounts,
  wordCalledWrong,
} from './details.js'
export {
  hookAsksFor,
  hookRulesOut,
  hookRulesOutToo,
  hookSpeaksOf,
  hookSpeaksOfAll,
  reasonOfHook,
  silentHookIn,
} from './hook-reason.js'
export { suggestedWords } from './suggestions.js'
export { ERROR_TAGS, type ErrorTag, hasTag, MACHINE_TAGS, SETUP_TAGS, subjectIn } from './tags.js'
