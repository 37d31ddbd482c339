import type { NetworkInterfaceInfo } from 'node:os';
import { expect, test } from 'vitest';
import { listInterfaces, reachOf } from './interfaces.ts';

const info = (cidr: string, mac = '3c:00:00:00:00:01', internal = false) =>
  [{ family: 'IPv4', address: cidr.split('/')[0], cidr, mac, internal }] as NetworkInterfaceInfo[];

const [loopback, wifi, vpn, campus] = listInterfaces({
  lo: info('127.0.0.1/8', '00:00:00:00:00:00', true),
  wlan0: info('192.168.1.7/24'),
  tun0: info('10.8.0.2/24', '00:00:00:00:00:00'),
  eth0: info('203.0.113.9/24'),
});

test('VPNs and public addresses are left alone unless chosen', () => {
  expect([loopback, wifi, vpn, campus].map((local) => local.isLocalNetwork)).toEqual([
    true,
    true,
    false,
    false,
  ]);
});

test('a record counts only from its own network, and cannot point beyond private ones', () => {
  expect(['192.168.1.9', '10.8.0.1'].map(reachOf(wifi).hears)).toEqual([true, false]);
  const addresses = ['192.168.1.9', '192.168.20.3', '127.0.0.1', '203.0.113.1'];
  expect(addresses.map(reachOf(wifi).mayDial)).toEqual([true, true, false, false]);
  expect(addresses.map(reachOf(loopback).mayDial)).toEqual([false, false, true, false]);
});
