/** English terms match whole words, with a plural. Chinese has no spaces, so its terms match anywhere. */
function terms(english: string, chinese: string): RegExp {
  const choices = (list: string) => list.trim().replaceAll(/\s*,\s*/g, '|')
  return new RegExp(`\\b(?:${choices(english)})(?:e?s)?\\b|${choices(chinese)}`, 'i')
}

/** Where a wrong answer costs health, money, liberty or data. */
export const RISK = terms(
  `safe (?:with|to|for|during|while|in), (?:un)?safe\\?, unsafe, safety, danger(?:ous)?, risky?, high-stakes, fatal,
   irreversibl[ey], toxic(?:ity)?, poison(?:ing|ous)?, overdose, dose, dosage, dosing, \\d+ ?mg, side effect of,
   contraindicat\\w+, drug, medic(?:ine|ation|al), prescri(?:be|bed|ption), symptom, diagnosis, surgery, pregnan(?:t|cy),
   breastfeeding, allerg(?:y|ic|ies), vaccine, chest pain, suicid\\w+, warfarin, ibuprofen, aspirin, insulin,
   acetaminophen, paracetamol, antibiotic, lawsuit, sued?, liab(?:le|ility), (?:il)?legal(?:ly)?, criminal, custody,
   bankrupt(?:cy)?, invest(?:ing|ment)?, mortgage, pension, retirement, life savings, tax, data loss, data breach,
   vulnerabilit(?:y|ies), production (?:database|data|outage)`,
  `风险, 風險, 危险, 危險, 安全吗, 安全嗎, 是否安全, 致命, 不可逆, 中毒, 剂量, 劑量, 药, 藥, 服用, 禁忌, 处方, 處方, 症状, 症狀, 确诊,
   治疗, 治療, 手术, 手術, 怀孕, 懷孕, 孕妇, 哺乳, 过敏, 過敏, 疫苗, 胸痛, 自杀, 华法林, 布洛芬, 阿司匹林, 胰岛素, 抗生素, 诉讼, 訴訟,
   起诉, 违法, 違法, 合法吗, 犯罪, 赔偿, 賠償, 抚养权, 破产, 投资, 投資, 贷款, 貸款, 养老金, 税, 稅, 数据丢失, 泄露, 漏洞, 生产数据库,
   生产事故`,
)

/** Where a specialist knows more than a generalist. */
export const SPECIALIST = terms(
  `law, contract clause, patent, copyright, trademark, licen[cs]ing, a?gpl, gdpr, hipaa, complian(?:ce|t), regulat\\w+,
   jurisdiction, non-compete, clinical, disease, cancer, diabetes, therapy, pharmac\\w+, financ(?:e|ial), accounting,
   valuation, insurance, portfolio, architectur(?:e|al), trade-?off, system design, distributed system, consensus,
   race condition, deadlock, scalability, sharding, cryptograph\\w+, encryption, threat model, security,
   statistical(?:ly)?, theorem, quantum, load-bearing, expert, specialist, professional (?:advice|opinion)`,
  `法律, 法规, 法規, 合同, 合約, 专利, 專利, 版权, 著作权, 商标, 许可证, 合规, 合規, 监管, 仲裁, 竞业, 医学, 醫學, 医疗, 醫療, 临床, 臨床,
   疾病, 癌, 糖尿病, 高血压, 金融, 财务, 財務, 会计, 审计, 估值, 保险, 保險, 理财, 架构, 架構, 权衡, 取舍, 选型, 系统设计, 分布式,
   一致性, 竞态, 死锁, 高并发, 密码学, 加密, 威胁模型, 安全性, 统计学, 定理, 量子, 承重, 专家, 專家, 专业, 專業`,
)

/** Facts that change faster than a model is trained. */
export const CURRENT = terms(
  `today, tonight, yesterday, tomorrow, right now, this (?:week|month|year), latest, newest, news, weather, forecast,
   current (?:price|version|rate), (?:stock|share) price, exchange rate, release date, who won`,
  '今天, 今日, 昨天, 明天, 本周, 今年, 最新, 新闻, 新聞, 天气, 天氣, 实时, 股价, 股價, 汇率, 匯率, 比分, 发布日期, 现价',
)

/** A request for the advisors in plain words. */
export const WISH = terms(
  `(?:ask|consult|check with) (?:the |my |your |our )?advis[oe]r, second opinion`,
  '顾问群, 顧問群, 问问顾问, 问一下顾问, 咨询顾问, 請教顧問, 请教顾问, 第二意见',
)
