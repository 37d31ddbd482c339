import type { UsbPorts } from '../../api/usb.ts';
import { call, useEvent } from '../connection/engine.ts';
import { useQuery, type Query } from '../connection/use-query.ts';

export function usePorts(): Query<UsbPorts> {
  const query = useQuery(() => call('usb.ports', {}));
  useEvent('usb.changed', query.reload);
  return query;
}
