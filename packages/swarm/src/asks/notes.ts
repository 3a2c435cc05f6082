/** What the asker and its user are told about an answer, or about the lack of one. */
export const NOTES = {
  joined: {
    en: 'Its own user also wrote during that turn, so the answer may cover more than the question.',
    zh: '该会话的用户在那一轮中也发了消息，回答可能不只针对这个问题。',
  },
  edited: { en: 'Its own user edited the question while it was queued.', zh: '问题排队期间被该会话的用户修改过。' },
  steered: {
    en: 'Its own user moved the question into a running turn, so the answer may cover more than the question.',
    zh: '该会话的用户把问题插入了正在进行的一轮，回答可能不只针对这个问题。',
  },
  turnAheadFailed: {
    en: 'The turn ahead of the question failed, so that session never took it. Ask again.',
    zh: '排在问题之前的一轮失败了，该会话没有接到问题。请重新提问。',
  },
  saidNothing: { en: 'That session ended its turn without saying anything.', zh: '该会话什么也没说就结束了这一轮。' },
  onlyThought: {
    en: 'Its model ran out of output tokens before it wrote an answer.',
    zh: '它的模型还没写出回答，输出 token 就已用完。',
  },
  outOfTokens: {
    en: 'Its model ran out of output tokens, so the answer is cut short.',
    zh: '它的模型用完了输出 token，回答不完整。',
  },
  blocked: { en: 'A policy in that session blocked the turn.', zh: '该会话的策略阻止了这一轮。' },
  justStopped: {
    en: 'Its user has just stopped that session, so it was not woken.',
    zh: '该会话刚被其用户停止，因此没有唤醒它。',
  },
  noHistory: { en: 'That session has no history to answer from.', zh: '该会话没有可供回答的历史。' },
  needsTools: {
    en: 'The copy could not answer without tools. Try via "session".',
    zh: '副本不用工具就无法回答，可改为询问会话本身。',
  },
}
