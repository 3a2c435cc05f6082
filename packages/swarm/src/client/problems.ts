import type { Localized } from '@dsh-confer/core/wire'
import type { ErrorCode } from '../wire.ts'

/**
 * What a code means for the user. The server's own message is shown too for the codes marked `quote`, where it holds
 * the particulars, if it is in the user's language.
 */
export const PROBLEMS: Record<ErrorCode, Localized & { quote?: true }> = {
  'swarm-disabled': { en: 'Swarm is switched off in settings.', zh: '蜂群已在设置中关闭。' },
  'swarm-excluded': { en: 'That session is private.', zh: '该会话是私密的。' },
  'invalid-argument': { en: 'The request was not valid.', zh: '请求参数有误。', quote: true },
  'content-too-large': { en: 'The question is too long.', zh: '问题过长。', quote: true },
  'service-missing': { en: 'The host could not do this.', zh: '宿主无法完成此操作。', quote: true },
  'roster-incomplete': { en: 'Sessions are still being read. Try again shortly.', zh: '仍在读取会话，请稍后再试。' },
  'target-unspecified': { en: 'No session was named, and none was proposed.', zh: '未指定会话，也没有可推荐的会话。' },
  'target-ambiguous': { en: 'Several sessions match, so none was asked:', zh: '有多个会话匹配，因此没有提问：' },
  'target-not-found': { en: 'No session matches that name.', zh: '没有匹配该名称的会话。' },
  'self-target': { en: 'A session cannot ask itself.', zh: '会话不能向自己提问。' },
  'subagent-target': { en: 'A subagent cannot be asked.', zh: '不能向子智能体提问。' },
  'subagent-caller': { en: 'A subagent cannot ask other sessions.', zh: '子智能体不能向其他会话提问。' },
  'session-archived': { en: 'That session is archived.', zh: '该会话已归档。' },
  'target-stopped': {
    en: 'You had just stopped that session, so it was not woken.',
    zh: '你刚停止了该会话，因此没有唤醒它。',
  },
  'hop-limit': { en: 'The question has already been passed on twice.', zh: '该问题已被转问两次。' },
  'already-waiting': { en: 'This session is already waiting for an answer.', zh: '本会话已在等待另一个回答。' },
  'wait-cycle': { en: 'That session is waiting on this one.', zh: '对方正在等待本会话。', quote: true },
  'too-many-asks': { en: 'This session has too many unanswered asks.', zh: '本会话未获回答的提问过多。' },
  'token-cap': { en: "Confer's token cap is reached.", zh: '已达到 Confer 的 token 上限。', quote: true },
  'delivery-failed': { en: 'The question could not be delivered.', zh: '问题未能投递。', quote: true },
  'delivery-rejected': { en: 'That session turned the question away.', zh: '对方会话拒收了问题。', quote: true },
  'no-answer': { en: 'No answer came.', zh: '没有得到回答。', quote: true },
  timeout: { en: 'The wait ended before the answer came.', zh: '等待已结束，回答尚未到达。' },
  stopped: { en: 'Stopped before the answer came.', zh: '在回答到达前被停止。' },
  withdrawn: { en: 'The question was withdrawn.', zh: '问题已撤回。' },
  'host-stopped': { en: 'The host stopped before the answer came.', zh: '宿主在回答到达前已停止。' },
  'ask-not-found': { en: 'That ask is not on record. It may have expired.', zh: '没有这次提问的记录，可能已过期。' },
  'not-withdrawable': { en: 'That question can no longer be withdrawn.', zh: '该问题已无法撤回。' },
}
