import type { ErrorBody } from './error-body.ts'

/** The providers' own codes that say more than their status does. Four digits are Zhipu's, and five SiliconFlow's. */
const PROVIDER_CODES = Object.entries({
  AUTH: 'API_KEY_INVALID API_KEY_EXPIRED invalid_api_key 1110 1111 1112 1121',
  QUOTA: `insufficient_quota credit_balance_exhausted organization_usage_limit_exceeded
    organization_spend_limit_exceeded project_spend_limit_exceeded
    insufficient_user_quota exceeded_current_quota_error GoUsageLimitError FreeUsageLimitError
    Arrearage AllocationQuota.FreeTierOnly PrepaidBillOverdue PostpaidBillOverdue CommodityNotPurchased
    BudgetLimitExceeded 1113 1304 1308 1309 1310 1316 1317 1318 1319 1320 1321 30001`,
  UNKNOWN_MODEL: 'model_not_found 1211 1311 20012',
  CONTEXT_WINDOW_EXCEEDED: 'context_length_exceeded exceed_context_size_error 1261',
  CONTENT_FILTER: 'content_filter data_inspection_failed DataInspectionFailed 1301',
  RATE_LIMIT: `rate_limit_error limit_requests limit_burst_rate Throttling Throttling.RateQuota Throttling.BurstRate
    Throttling.AllocationQuota 1302 1303 1305`,
}).map(([hostCode, codes]) => ({ hostCode, codes: codes.split(/\s+/) }))

/** Bailian's errors link to its help pages, which gives it away behind a gateway or a route of the host. */
const BAILIAN_HELP = /\b(?:aliyun|alibabacloud)\.com\//

/** The host's code for an error, where the provider's own code or the status settles it. */
export function errorCode(body: ErrorBody, status: number, { isBailian = false } = {}): string | undefined {
  // Bailian has OpenAI's code for an empty account as its code for too many tokens in a minute.
  if (body.codes.includes('insufficient_quota') && (isBailian || BAILIAN_HELP.test(body.message ?? ''))) {
    return 'RATE_LIMIT'
  }
  if (body.isDailyLimit) return 'QUOTA'
  if (body.isModerated) return 'CONTENT_FILTER'
  const known = PROVIDER_CODES.find(({ codes }) => codes.some((code) => body.codes.includes(code)))
  if (known) return known.hostCode
  // Zhipu may send these with a 200. Other providers use the same numbers for other errors.
  const isZhipuAuth = status === 200 && body.codes.some((code) => /^100[0-4]$/.test(code))
  if (status === 401 || isZhipuAuth) return 'AUTH'
  if (status === 402) return 'QUOTA'
  if (status === 429) return 'RATE_LIMIT'
  return status === 408 || status >= 500 ? 'SERVER' : undefined
}
