import z from '@deepseek-ai/schemastery'
import { choice, labelled } from '@dsh-confer/core/settings'

/** The schema of every `ProviderEntry` key but `id`, to spread into an advisor's. */
export const providerFields = {
  provider: labelled(
    z.string().required(),
    ['Provider', 'A route of the host, a preset, or any name for a custom endpoint.'],
    ['提供方', '宿主的路由、预设，或自定义接口的任意名称。'],
  ),
  model: labelled(z.string().default(''), ['Model'], ['模型']),
  baseURL: labelled(
    z.string(),
    ['Base URL', "Connects directly to this address instead of the preset's or the host's."],
    ['接口地址', '直接连接此地址，而不使用预设或宿主的地址。'],
  ),
  protocol: labelled(
    choice({ openai: ['OpenAI', 'OpenAI'], anthropic: ['Anthropic', 'Anthropic'], gemini: ['Gemini', 'Gemini'] }),
    ['Protocol', "Unset uses the preset's, or OpenAI."],
    ['协议', '留空则使用预设的协议，否则为 OpenAI。'],
  ),
  authMode: labelled(
    choice({ 'x-api-key': ['x-api-key', 'x-api-key'], bearer: ['Bearer', 'Bearer'] }),
    ['Key header', 'How the key is sent with the Anthropic protocol.'],
    ['密钥请求头', '使用 Anthropic 协议时发送密钥的方式。'],
  ),
  apiKey: labelled(
    z.string().role('secret'),
    ['API key', "Kept in the host's credential store, for this address only. Leave it empty to keep the saved key."],
    ['API 密钥', '保存在宿主的凭据库中，仅用于此地址。留空则保留已保存的密钥。'],
  ),
  apiKeyEnv: labelled(
    z.string(),
    ['Key variable', 'The environment variable to read when the advisor has no key of its own.'],
    ['密钥环境变量', '顾问没有自己的密钥时读取的环境变量。'],
  ),
  thinking: labelled(
    choice({ enabled: ['On', '开启'], disabled: ['Off', '关闭'] }),
    ['Thinking', 'Unset leaves it to the provider. A model that must think is asked for its least.'],
    ['思考', '留空则由提供方决定。无法关闭思考的模型将使用最低强度。'],
  ),
  reasoningEffort: labelled(
    choice({ off: ['Off', '关闭'], low: ['Low', '低'], high: ['High', '高'], max: ['Maximum', '最高'] }),
    ['Thinking effort', 'The nearest level that the model has is used.'],
    ['思考强度', '使用该模型最接近的档位。'],
  ),
  temperature: labelled(
    z.number().min(0).max(2),
    ['Temperature', 'Unset leaves it to the provider.'],
    ['温度', '留空则由提供方决定。'],
  ),
  maxTokens: labelled(
    z.number().min(1).step(1),
    ['Token cap', 'For one answer. Unset leaves it to the provider.'],
    ['Token 上限', '针对单次回答。留空则由提供方决定。'],
  ),
  apiKeyRefs: z.dict(z.string()).hidden() as z<Record<string, string>>,
  apiKeysByProvider: z.dict(z.string().role('secret')).hidden() as z<Record<string, string>>,
  apiKeyMetaByProvider: z.any().hidden(),
  clearApiKey: z.boolean().hidden(),
}
