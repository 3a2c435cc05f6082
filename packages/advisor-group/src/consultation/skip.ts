import type { SkipReason } from '../wire.ts'

/** Why no advisor was asked, in a form that both a model and a person can act on. */
export interface Skip {
  reason: SkipReason
  message: string
}

const MESSAGES: Record<SkipReason, string> = {
  'invalid-confidence': 'confidence must be a number from 0 to 1.',
  disabled: 'The advisor group is switched off. It can be switched on in Settings, under Advisor group.',
  'no-advisors':
    'There are no advisors yet. The user can open Settings, then Advisor group, and press "Create a starter panel", ' +
    'send /advisors --starter, or list advisors in the row dsh-advisor-group of a patch file.',
  'advisor-model-missing': 'Choose a model in Settings, under Advisor group.',
  'missing-question': 'Give a question, or a sessionId with followUp.',
  'missing-follow-up': 'That consultation has finished. Give followUp to ask more.',
  'session-not-found': 'No consultation has that sessionId. Leave it out to start a new one.',
  'session-running': 'That consultation is still running.',
  'max-rounds-reached': 'Start a new consultation.',
  'web-search-recommended': 'This is about current facts. Search the web instead.',
  'classifier-rejected': 'This looks routine, so answer it yourself. The user can insist by writing @advisors.',
  'no-matching-advisors': 'Leave advisorIds out, or use those ids.',
  'too-many-advisors': 'Name fewer, or ask the user to raise "Advisors per consultation" in Settings.',
  'nothing-to-send': 'Correct that, or ask without files and changes.',
  'nothing-to-follow': 'This session has no consultation to follow up.',
  'daily-limit-reached': 'Today’s consultations are used up. The count resets at 00:00 UTC. Follow-ups still work.',
  'content-too-large': 'Shorten it and ask again.',
  'token-cap': 'Go on without the advisors.',
}

export function skip(reason: SkipReason, detail?: string): Skip {
  return { reason, message: detail ? `${detail} ${MESSAGES[reason]}` : MESSAGES[reason] }
}
