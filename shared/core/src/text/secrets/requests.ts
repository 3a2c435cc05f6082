import { looksRandom, MASK, standsIn } from './shapes.ts'

const URL_USER = /:\/\/([^\s:@/"'\\]{0,100})(?::([^\s/"'\\]{1,200}))?@(?=[\w[$])/g
const CURL_USER = /( (?:-u|--user) ["']?[\w.@-]{1,100}:)(?!\d+\s)([^\s"'\\]{4,})/g
const SCHEME = /\b((?:[Bb]earer|Basic) {1,3})([\w.~+/-]{8,}={0,2})/g
const COOKIES = /[Cc]ookie\\?["']?: [^\n]+/g
const COOKIE_VALUE = /(?<==)[\w.%+/:-]{16,}={0,2}/g

/** Hides the credentials of an HTTP request or a connection: in its URL, its headers or its `curl` command. */
export function maskRequestCredentials(text: string): string {
  return text
    .replace(URL_USER, (_whole, user: string, password?: string) => {
      const shownUser = user.length >= 20 && looksRandom(user) ? MASK : user
      if (password === undefined) return `://${shownUser}@`
      return `://${shownUser}:${standsIn(password) ? password : MASK}@`
    })
    .replace(CURL_USER, (whole, start: string, password: string) => (standsIn(password) ? whole : start + MASK))
    .replace(SCHEME, (whole, scheme: string, value: string) => (isCredential(scheme, value) ? scheme + MASK : whole))
    .replace(COOKIES, (header) => header.replace(COOKIE_VALUE, (value) => (looksRandom(value) ? MASK : value)))
}

function isCredential(scheme: string, value: string): boolean {
  if (scheme.startsWith('Basic') && /^[ -9;-~]*:[ -~]*$/.test(Buffer.from(value, 'base64').toString())) return true
  return value.length >= 12 && !standsIn(value) && (looksRandom(value) || /\d{3}/.test(value))
}
