import assert from 'node:assert/strict'
import { test } from 'node:test'
import { shippingFor } from './shipping.js'

test('a small order pays the flat rate', () => assert.equal(shippingFor(18), 4.9))
test('an order of 50 dollars ships free', () => assert.equal(shippingFor(50), 0))
test('a large order ships free', () => assert.equal(shippingFor(64.5), 0))
