import { isCredentialFile } from '../../toolcall/credential-files.js'
import type { Access } from '../accesses.js'

/** Folders of keys, which a recursive search or an archive reads whole, and logins that are not named like one. */
const KEY_STORES =
  /\/\.(ssh|aws|gnupg)$|\/\.password-store(\/|$)|\/oauth_creds\.json$|\/gcloud\/(credentials|access_tokens)\.db$|advisor[^/]*\/token$/

export const mayHoldCredentials = ({ path, glob }: Access): boolean =>
  isCredentialFile(path) || KEY_STORES.test(glob ? path.replace(/(\/\*+){1,8}$/, '') : path)
