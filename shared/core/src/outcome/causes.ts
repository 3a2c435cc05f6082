import type { Localized } from '../text/localized.ts'

/** Every cause of a failure, with what a user reads about it. Codes are stored, so none is ever renamed. */
export const CAUSES = {
  timeout: { en: 'There was no result in time.', zh: '未能按时得到结果。' },
  /** The user pressed Stop, or the plugin is unloading. */
  stopped: { en: 'Stopped before it finished.', zh: '尚未完成即被停止。' },
  interrupted: { en: 'DSH ended before it finished.', zh: '尚未完成，DSH 就已退出。' },
  'token-cap': { en: "Confer's token cap is reached.", zh: '已达到 Confer 的 token 上限。' },

  auth: { en: 'The key is missing or was refused.', zh: '密钥缺失或被拒绝。' },
  quota: { en: "The account's balance or quota is used up.", zh: '账户余额或配额已用完。' },
  'rate-limit': { en: 'The provider is limiting requests.', zh: '服务商正在限流。' },
  server: { en: "The provider's server failed.", zh: '服务商的服务器出错。' },
  unreachable: { en: 'The server could not be reached.', zh: '无法连接到服务器。' },
  address: {
    en: 'No model API answers at this address. It may lack /v1 at its end.',
    zh: '该地址上没有模型接口，末尾可能缺少 /v1。',
  },
  'no-model': { en: 'The provider has no such model.', zh: '服务商没有这个模型。' },
  context: { en: "The request is too long for the model's context.", zh: '请求超出了模型的上下文长度。' },
  filtered: { en: "The provider's content filter blocked it.", zh: '被服务商的内容审核拦截。' },
  rejected: { en: 'The provider refused the request.', zh: '服务商拒绝了请求。' },

  empty: { en: 'The model answered with no text.', zh: '模型没有给出任何文字。' },
  truncated: { en: 'The model ran out of output tokens.', zh: '模型的输出 token 已用完。' },
  cut: { en: 'The reply ended before the model finished.', zh: '回复在模型写完之前中断。' },
  unreadable: { en: 'The reply is not in the form that was asked for.', zh: '回复不符合要求的格式。' },

  /** A service, a route, a setting or a restriction that the work needs is missing. */
  unavailable: { en: 'Something that it needs is missing.', zh: '缺少所需的功能或设置。' },
  store: { en: 'Storage could not be used.', zh: '无法使用存储。' },
  error: { en: 'Something went wrong.', zh: '出现错误。' },
} satisfies Record<string, Localized>

export type FailureCause = keyof typeof CAUSES
