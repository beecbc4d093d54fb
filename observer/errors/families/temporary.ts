import type { Family } from '../family.js'

/** Errors about how things stood at that moment, and the answers of servers. */
export const temporary = {
  transient: [
    [/\b(?:ECONNRESET|ETIMEDOUT|EAI_AGAIN|ENOTFOUND|ENETUNREACH|EHOSTUNREACH)\b/i, 'Error: read ECONNRESET'],
    [/could not resolve host|network is unreachable|no route to host|fetch failed/i, 'Could not resolve host: a.dev'],
    [/unable to access 'http|early EOF|remote end hung up|socket hang up|error connecting to/i, 'fatal: early EOF'],
    [/https?:\/\/\S{1,500}: (?:unexpected )?EOF\b/, 'Get "https://api.example.com/user": EOF'],
    [/(?:request|read|connect) timed? ?out|(?:connection|operation) timed out/i, 'Operation timed out'],
    [/network (?:error|timeout)|connection reset|handshake timeout|i\/o timeout/i, 'net/http: TLS handshake timeout'],
    [
      /^(?!.*(?:localhost|127\.0\.0\.1|::1|\.sock)).*(?:ECONNREFUSED|connection refused|failed to connect)/i,
      'curl: (7) Failed to connect to a.dev port 443',
    ],
    [/tls: failed to verify certificate|lock file is already being held/i, 'Lock file is already being held'],
    [/rate limit|too many requests|service unavailable|bad gateway|gateway time-?out|overloaded/i, '502 Bad Gateway'],
    [/(?:HTTP|status(?: code)?|error):? (?:429|50[0234])\b/i, 'Request failed with status code 503'],
    [/temporary failure|temporarily unavailable|try again later|shell cwd recovered/i, 'Please try again later.'],
    [/index\.lock|(?:acquir\w+ (?:the )?(?:\w+ )?|not get )lock|database is locked/i, 'Error acquiring the state lock'],
  ],
  timeout: [[/\b(?:command|search|tool \S+|execution) timed out\b/i, 'Command timed out after 2m']],
  'service-down': [[/refused|connect/i, 'connect ECONNREFUSED 127.0.0.1:5432']],
  // It says nothing of the next call with the same options.
  'passing-state': [
    [/\b(?:exists|already|(?:is a|omitting) directory|not empty|404)\b/i, "a branch named 'cart' already exists"],
    [/\b(?:no changes|nothing (?:to|added)|unstaged|uncommitted|local changes)\b/i, 'You have unstaged changes.'],
  ],
  // The tool is in order, and was asked for the wrong thing.
  'not-found': [[/\b404\b|^(?:Error: )?\w+ not found\.?$/i, 'Task not found', 'gh: Not Found (HTTP 404)']],
  // It is about what this call named, whatever other calls name.
  'operand-missing': [[/\b(?:not found|(?:can't|cannot|could not) find|no such)\b/i, "can't find session: build"]],
  forbidden: [[/\b(?:401|403|Forbidden)\b/, 'Request failed with status code 403']],
  'judged-anew': [[/auto mode classifier/i, 'Permission for this action was denied by the auto mode classifier.']],
  // Someone else's hook, which answers by a phase of work or leaves it to a person.
  'needs-approval': [
    [
      /\b(?:needs?|requires?|awaiting|without) (?:\w+ ){0,2}(?:approval|confirmation|review)\b/i,
      'It requires approval',
    ],
    [/\b(?:phase|stage|mode|not yet|until)\b|\bbefore (?:you )?\w+ing\b/i, 'No edits in the planning phase'],
  ],
} satisfies Family
